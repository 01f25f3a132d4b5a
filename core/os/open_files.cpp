#include "os/open_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace adit::os {

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        close(number_);
    }
}

Descriptor hold_file(const std::filesystem::path& file) {
    return Descriptor(open(file.c_str(), O_PATH | O_CLOEXEC));
}

std::filesystem::path path_for_children(const Descriptor& file) {
    return "/proc" / std::filesystem::read_symlink("/proc/self") / "fd" / std::to_string(file.number());
}

bool is_same_file(std::FILE* file, const std::filesystem::path& path) {
    using Status = struct stat;
    Status opened{};
    Status named{};
    return fstat(fileno(file), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace adit::os
