#include "common/sensors_hwmon.hpp"

#include <fstream>
#include <string>

namespace adit::gpu {
namespace {

namespace fs = std::filesystem;

std::string word_in(const fs::path& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
}

// A card may lack any of the files, and reads fail while it sleeps or resets.
void take(float& reading, const fs::path& file, double per_unit) {
    long long value = 0;
    if (std::ifstream(file) >> value) {
        reading = static_cast<float>(static_cast<double>(value) / per_unit);
    }
}

void read_folder(const fs::path& folder, adit_sensors& readings) {
    // The edge. The junction, which is temp2, runs far hotter by design.
    take(readings.core_celsius, folder / "temp1_input", 1e3);
    take(readings.memory_celsius, folder / "temp3_input", 1e3);
    take(readings.fan_percent, folder / "pwm1", 255 / 100.0);
    // A card has either of these or both, and the average is the better.
    take(readings.power_watts, folder / "power1_input", 1e6);
    take(readings.power_watts, folder / "power1_average", 1e6);
    take(readings.core_megahertz, folder / "freq1_input", 1e6);
    take(readings.memory_megahertz, folder / "freq2_input", 1e6);
}

}  // namespace

// The folder's number changes when the driver is bound again, so it is looked up each time.
bool read_amdgpu_hwmon(const fs::path& device_folder, adit_sensors& readings) {
    std::error_code no_folder;
    for (const fs::directory_entry& entry : fs::directory_iterator(device_folder / "hwmon", no_folder)) {
        if (word_in(entry.path() / "name") == "amdgpu") {
            read_folder(entry.path(), readings);
            return true;
        }
    }
    return false;
}

}  // namespace adit::gpu
