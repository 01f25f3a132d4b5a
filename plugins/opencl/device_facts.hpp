// What a device's answers to clGetDeviceInfo mean.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/runtime.hpp"
#include "opencl/api.hpp"

namespace adit::opencl {

/// A way for the lanes of a group to hand data to each other.
struct Exchange {
    std::string name;     ///< one of exchange_names
    std::string options;  ///< for the compiler
};

inline constexpr const char* exchange_names[] = {"ptx", "amdgcn", "subgroup", "local", nullptr};

class DeviceFacts {
public:
    /// Gives the bytes of a device's answer, or none.
    using Ask = std::function<std::string(cl_device_info)>;

    /// `pci_folder` lists the host's PCI devices.
    explicit DeviceFacts(Ask ask, std::filesystem::path pci_folder = "/sys/bus/pci/devices");

    /// Fills all but the id.
    adit_device_info describe() const;

    gpu::DeviceTraits traits() const;

    /// Those to try, in order. The last is local memory, which always works. If `wanted` names one, it is the
    /// only other; ADIT_INVALID_ARGUMENT is thrown if the device cannot have it.
    std::vector<Exchange> exchanges(const std::string& wanted = {}) const;

    std::string text(cl_device_info name) const { return text_of(ask_(name)); }
    /// 610 for sm_61, and 0 on other drivers.
    cl_uint nvidia_capability() const;
    bool is_nvidia_driver() const { return has("cl_nv_device_attribute_query"); }

private:
    template <class Value>
    Value value(cl_device_info name) const;
    bool has(std::string_view extension) const;
    std::string vendor() const;
    std::string pci_address() const;
    std::string problem() const;

    Ask ask_;
    std::filesystem::path pci_folder_;
};

}  // namespace adit::opencl
