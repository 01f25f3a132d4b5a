// What this plugin assumes of ROCm's headers, which it is built without. A test compiles these against them.
#pragma once

#include <cstddef>

namespace adit::hip {

inline constexpr int attribute_compute_units = 63;
inline constexpr unsigned schedule_blocking_sync = 4;

/// One layout of hipDeviceProp_t, which alone tells a card's architecture.
struct PropertiesLayout {
    const char* getter;
    std::size_t bytes;
    std::size_t architecture_offset;  ///< of gcnArchName
};

inline constexpr std::size_t architecture_bytes = 256;
inline constexpr PropertiesLayout rocm5_properties{"hipGetDeviceProperties", 792, 396};
inline constexpr PropertiesLayout rocm6_properties{"hipGetDevicePropertiesR0600", 1472, 1160};  ///< 7's too

}  // namespace adit::hip
