#include "os/computer.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <fstream>

namespace adit::os {

std::string host_name() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::vector<BusDevice> gpus_on_bus(const std::filesystem::path& pci_devices) {
    std::vector<BusDevice> gpus;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(pci_devices, ignored), end; entry != end;
         entry.increment(ignored)) {
        // These are the base classes of display controllers and of processing accelerators.
        std::string device_class;
        std::ifstream(entry->path() / "class") >> device_class;
        if (device_class.starts_with("0x03") || device_class.starts_with("0x12")) {
            gpus.push_back({entry->path().filename(),
                            std::filesystem::read_symlink(entry->path() / "driver", ignored).filename()});
        }
    }
    std::ranges::sort(gpus, {}, &BusDevice::address);
    return gpus;
}

}  // namespace adit::os
