// NVIDIA's driver, through only those entry points that its release 470 has: the last for Kepler.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "common/driver_api.hpp"

namespace adit::cuda {

/// Values of CUdevice_attribute.
enum class Attribute {
    compute_units = 16,
    kernel_time_limit = 17,
    l2_bytes = 38,
    capability_major = 75,
    capability_minor = 76,
    most_persisting_l2_bytes = 108
};

class Driver {
public:
    /// Throws ADIT_UNSUPPORTED if the driver is absent or too old.
    Driver();

    const gpu::DriverApi& api() const { return api_; }

    /// The newest CUDA that it supports: 11040 is 11.4.
    int cuda_version() const;

    int attribute(int card, Attribute which) const;

    /// Holds the card's context, set to sleep in waits. A call makes it the thread's and returns the status.
    std::function<int()> open_context(int card) const;

    /// Sets L2 cache of the thread's context aside for persisting lines, until the result is dropped. The
    /// driver may decline, as on a shared card, and then nothing changes.
    std::shared_ptr<void> reserve_l2(std::size_t bytes) const;

    /// Compiles PTX for the thread's context, or for that capability alone if one is given. Loading PTX would
    /// compile it too, but holds up every launch meanwhile. Throws ADIT_UNSUPPORTED if the driver refuses it.
    std::string compile(const std::string& ptx, std::optional<int> specific_capability) const;

private:
    gpu::SharedLibrary library_;
    gpu::DriverApi api_;
    int (*version_)(int* version);
    int (*context_set_flags_)(int card, unsigned flags);
    int (*context_retain_)(void** context, int card);
    int (*context_release_)(int card);
    int (*context_set_current_)(void* context);
    int (*get_limit_)(std::size_t* value, int limit);
    int (*set_limit_)(int limit, std::size_t value);
    int (*reset_persisting_l2_)();
    int (*link_create_)(unsigned option_count, const int* options, const std::uintptr_t* values, void** link);
    int (*link_add_)(void* link, int type, const void* data, std::size_t bytes, const char* name,
                     unsigned option_count, const int* options, const std::uintptr_t* values);
    int (*link_complete_)(void* link, const char** cubin, std::size_t* bytes);
    int (*link_destroy_)(void* link);
};

}  // namespace adit::cuda
