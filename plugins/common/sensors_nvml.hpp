// The sensors of an NVIDIA card, through the management library that comes with its driver.
#pragma once

#include <adit/plugin.h>

#include <cstdint>
#include <memory>
#include <string>

namespace adit::gpu {

class NvmlSensors {
public:
    /// nvmlFieldValue_t, whose value is here an unsigned integer.
    struct Field {
        unsigned id;
        unsigned scope;
        long long timestamp;
        long long latency;
        int type;
        int status;
        alignas(std::uint64_t) unsigned value;
    };

    /// Throws if NVML is absent, does not start, or has no card at the address.
    explicit NvmlSensors(const std::string& pci_address);

    void read(adit_sensors& readings) const;

private:
    std::shared_ptr<void> session_;
    void* card_ = nullptr;
    int (*temperature_)(void* card, int sensor, unsigned* celsius);
    int (*fields_)(void* card, int count, Field* fields);
    int (*fan_)(void* card, unsigned* percent);
    int (*power_)(void* card, unsigned* milliwatts);
    int (*clock_)(void* card, int clock, unsigned* megahertz);
};

}  // namespace adit::gpu
