#include "os/same_file.hpp"

#include <sys/stat.h>

namespace adit::os {

bool is_same_file(std::FILE* file, const std::filesystem::path& path) {
    using Status = struct stat;
    Status opened{};
    Status named{};
    return fstat(fileno(file), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace adit::os
