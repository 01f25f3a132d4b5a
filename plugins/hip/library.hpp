// The HIP runtime of ROCm 5, 6 or 7.
#pragma once

#include <functional>
#include <string>

#include "common/driver_api.hpp"
#include "hip/abi.hpp"

namespace adit::hip {

class Library {
public:
    /// Loads the newest that is installed. Throws ADIT_UNSUPPORTED if there is none.
    Library();

    const gpu::DriverApi& api() const { return api_; }
    const gpu::SharedLibrary& shared_library() const { return library_; }

    /// 60342134 is 6.3.42134.
    int version() const;

    /// Such as "gfx906:sramecc+:xnack-".
    std::string target(int card) const;

    /// Fills all but kernel and problem.
    adit_device_info describe(int card) const;

    /// Sets the card to sleep in waits. A call of the result makes it the thread's and returns the status.
    std::function<int()> open(int card) const;

private:
    gpu::SharedLibrary library_;
    gpu::DriverApi api_;
    PropertiesLayout layout_;
    int (*properties_)(void* properties, int card);
    int (*version_)(int* version);
    int (*set_device_)(int card);
    int (*set_device_flags_)(unsigned flags);
};

/// "gfx906" of "gfx906:sramecc+:xnack-". The embedded code objects serve every setting of those features.
inline std::string architecture_of(const std::string& target) {
    return target.substr(0, target.find(':'));
}

}  // namespace adit::hip
