#include "common/sensors_nvml.hpp"

#include <stdexcept>

#include "common/shared_library.hpp"

namespace adit::gpu {
namespace {

constexpr int core_sensor = 0;
constexpr int core_clock = 0;
constexpr int memory_clock = 2;
constexpr unsigned memory_temperature_field = 82;
constexpr int unsigned_integer_type = 1;

// Any of the calls may be one that the card does not support.
template <class Call, class... Arguments>
void take(float& reading, float per_unit, Call call, Arguments... arguments) {
    unsigned value = 0;
    if (call(arguments..., &value) == 0) {
        reading = static_cast<float>(value) / per_unit;
    }
}

}  // namespace

NvmlSensors::NvmlSensors(const std::string& pci_address) {
    const SharedLibrary library({"libnvidia-ml.so.1"}, "NVML is not installed");
    int (*start)() = nullptr;
    int (*stop)() = nullptr;
    int (*find_card)(const char* address, void** card) = nullptr;
    library.bind(start, "nvmlInit_v2");
    library.bind(stop, "nvmlShutdown");
    library.bind(find_card, "nvmlDeviceGetHandleByPciBusId_v2");
    library.bind(temperature_, "nvmlDeviceGetTemperature");
    library.bind(fields_, "nvmlDeviceGetFieldValues");
    library.bind(fan_, "nvmlDeviceGetFanSpeed");
    library.bind(power_, "nvmlDeviceGetPowerUsage");
    library.bind(clock_, "nvmlDeviceGetClockInfo");

    if (start() != 0) {
        throw std::runtime_error("NVML does not start");
    }
    session_ = std::shared_ptr<void>(nullptr, [stop](void*) { stop(); });
    if (find_card(pci_address.c_str(), &card_) != 0) {
        throw std::runtime_error("NVML has no card at " + pci_address);
    }
}

void NvmlSensors::read(adit_sensors& readings) const {
    take(readings.core_celsius, 1, temperature_, card_, core_sensor);
    take(readings.fan_percent, 1, fan_, card_);
    take(readings.power_watts, 1000, power_, card_);
    take(readings.core_megahertz, 1, clock_, card_, core_clock);
    take(readings.memory_megahertz, 1, clock_, card_, memory_clock);

    // Some cards without this sensor answer with a zero.
    Field memory{.id = memory_temperature_field};
    if (fields_(card_, 1, &memory) == 0 && memory.status == 0 && memory.type == unsigned_integer_type &&
        memory.value != 0) {
        readings.memory_celsius = static_cast<float>(memory.value);
    }
}

}  // namespace adit::gpu
