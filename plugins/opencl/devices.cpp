#include "opencl/devices.hpp"

#include <adit/plugin.hpp>
#include <map>

namespace adit::opencl {
namespace {

// Calls one of the clGet...IDs functions. An empty list comes as an error, and a broken driver must not hide
// the others, so every failure gives an empty list.
template <class Handle, class Get, class... Arguments>
std::vector<Handle> list(Get function, Arguments... arguments) {
    cl_uint count = 0;
    if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS) {
        return {};
    }
    std::vector<Handle> handles(count);
    if (function(arguments..., count, handles.data(), nullptr) != CL_SUCCESS) {
        return {};
    }
    return handles;
}

// Two drivers may see one card, so an id names the driver too.
std::string id_stem(const Device& device) {
    const std::string driver = text_of(query(api().clGetPlatformInfo, device.platform, CL_PLATFORM_NAME));
    const adit_device_info& info = device.info;
    const std::string card = info.pci[0] != '\0' ? info.pci : info.uuid[0] != '\0' ? info.uuid : info.name;
    return driver.substr(0, driver.find(' ')).substr(0, 16) + '/' + card.substr(0, 40);
}

}  // namespace

std::vector<Device> list_devices() {
    const auto platforms = list<cl_platform_id>(api().clGetPlatformIDs);
    if (platforms.empty()) {
        throw sdk::Error(ADIT_UNSUPPORTED, "no OpenCL driver is registered in /etc/OpenCL/vendors");
    }
    std::vector<Device> devices;
    std::map<std::string, int> uses;
    for (cl_platform_id platform : platforms) {
        for (cl_device_id handle : list<cl_device_id>(api().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
            const DeviceFacts facts(
                [handle](cl_device_info name) { return query(api().clGetDeviceInfo, handle, name); });
            Device device{platform, handle, facts, facts.describe()};
            const std::string stem = id_stem(device);
            const int use = ++uses[stem];
            sdk::set_text(device.info.id, use == 1 ? stem : stem + '#' + std::to_string(use));
            devices.push_back(device);
        }
    }
    return devices;
}

Device device_named(const std::string& id) {
    for (const Device& device : list_devices()) {
        if (device.info.id == id) {
            return device;
        }
    }
    throw sdk::Error(ADIT_INVALID_ARGUMENT, "OpenCL has no device " + id);
}

}  // namespace adit::opencl
