#include "os/kernel.hpp"

#include <sys/utsname.h>

#include <fstream>
#include <string_view>

namespace adit::os {

std::string system_name() {
    constexpr std::string_view key = "PRETTY_NAME=";
    std::string distribution;
    std::ifstream release("/etc/os-release");
    for (std::string line; std::getline(release, line);) {
        if (line.starts_with(key)) {
            distribution = line.substr(key.size()) + ", ";
            std::erase(distribution, '"');
        }
    }
    utsname kernel{};
    uname(&kernel);
    return distribution + kernel.sysname + " " + kernel.release + " on " + kernel.machine;
}

std::string driver_version(const std::string& driver) {
    std::string version;
    std::ifstream("/sys/module/" + driver + "/version") >> version;
    return version;
}

}  // namespace adit::os
