#include "os/system_files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace adit::os {

bool is_root() {
    return geteuid() == 0;
}

void write_setting(const std::filesystem::path& file, std::string_view line) {
    // A driver takes each write whole, wherever its offset is. An ordinary file keeps them all in order.
    const Descriptor opened(checked(open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), "open it"));
    const std::string text = std::string(line) + '\n';
    checked(TEMP_FAILURE_RETRY(write(opened.number(), text.data(), text.size())), "write to it");
}

std::optional<Descriptor> try_lock(const std::filesystem::path& file) {
    Descriptor lock(
        checked(open(file.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600), "make a lock"));
    const int result = flock(lock.number(), LOCK_EX | LOCK_NB);
    if (result != 0 && errno == EWOULDBLOCK) {
        return std::nullopt;
    }
    checked(result, "take a lock");
    return lock;
}

std::filesystem::path amdgpu_hwmon_folder(const std::filesystem::path& device_folder) {
    std::error_code no_folder;
    for (const auto& entry : std::filesystem::directory_iterator(device_folder / "hwmon", no_folder)) {
        if (std::string name; std::ifstream(entry.path() / "name") >> name && name == "amdgpu") {
            return entry.path();
        }
    }
    return {};
}

}  // namespace adit::os
