#include "os/descriptor.hpp"

#include <fcntl.h>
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

}  // namespace adit::os
