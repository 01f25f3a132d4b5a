#include "common/sensors/sensors.hpp"

#include <exception>
#include <fstream>
#include <utility>

namespace adit::gpu {
namespace {

namespace fs = std::filesystem;

std::string first_word(const fs::path& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
}

// A card may lack any of the files, and reads fail while it sleeps or resets.
void read_number(float& reading, const fs::path& file, double per_unit) {
    long long value = 0;
    if (std::ifstream(file) >> value) {
        reading = static_cast<float>(static_cast<double>(value) / per_unit);
    }
}

void read_folder(const fs::path& folder, adit_sensors& readings) {
    // temp1 is the edge temperature. The junction, which is temp2, runs far hotter by design.
    read_number(readings.core_celsius, folder / "temp1_input", 1e3);
    read_number(readings.memory_celsius, folder / "temp3_input", 1e3);
    read_number(readings.fan_percent, folder / "pwm1", 255 / 100.0);
    // A card has either of these or both, and the average is the better.
    read_number(readings.power_watts, folder / "power1_input", 1e6);
    read_number(readings.power_watts, folder / "power1_average", 1e6);
    read_number(readings.core_megahertz, folder / "freq1_input", 1e6);
    read_number(readings.memory_megahertz, folder / "freq2_input", 1e6);
}

// Reads the files in which Linux's amdgpu driver shows its sensors. Returns false if amdgpu does not drive
// the device. The folder's number changes when the driver is bound again, so it is looked up each time.
bool read_amdgpu_hwmon(const fs::path& device_folder, adit_sensors& readings) {
    std::error_code no_folder;
    for (const fs::directory_entry& entry : fs::directory_iterator(device_folder / "hwmon", no_folder)) {
        if (first_word(entry.path() / "name") == "amdgpu") {
            read_folder(entry.path(), readings);
            return true;
        }
    }
    return false;
}

}  // namespace

Sensors::Sensors(std::string pci_address, std::filesystem::path pci_folder)
    : pci_address_(std::move(pci_address)), pci_folder_(std::move(pci_folder)) {}

void Sensors::read(adit_sensors& readings) noexcept {
    if (pci_address_.empty()) {
        return;
    }
    try {
        if (!nvml_ && read_amdgpu_hwmon(pci_folder_ / pci_address_, readings)) {
            return;
        }
        if (!nvml_) {
            nvml_.emplace(pci_address_);
        }
        nvml_->read(readings);
    } catch (const std::exception&) {
        return;  // No driver answers for the card now, so it has no readings. The next call asks again.
    }
}

}  // namespace adit::gpu
