// The devices of every OpenCL platform.
#pragma once

#include <string>
#include <vector>

#include "opencl/device_facts.hpp"

namespace adit::opencl {

struct Device {
    cl_platform_id platform;
    cl_device_id handle;
    DeviceFacts facts;
    adit_device_info info;
};

/// Throws ADIT_UNSUPPORTED if no driver is installed.
std::vector<Device> list_devices();

/// Throws ADIT_INVALID_ARGUMENT if no device has this id.
Device device_named(const std::string& id);

}  // namespace adit::opencl
