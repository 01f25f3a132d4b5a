// The kernels' structs and entry points, as the host sees them.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace adit::gpu {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

#include "common/kernels/interface.h"

inline constexpr u64 page_bytes = 128;

inline u32 divide_rounding_up(u64 dividend, u64 divisor) {
    return static_cast<u32>((dividend + divisor - 1) / divisor);
}

inline Divisor make_divisor(u32 value) {
    return {value, std::numeric_limits<u32>::max() / value};
}

/// Turns a name such as "build_dataset" into its symbol in this version of the interface.
inline std::string entry_point(const std::string& name) {
    return "adit_" + name + "_v" + std::to_string(ADIT_KERNEL_VERSION);
}

}  // namespace adit::gpu
