// What the stand-in libcuda adds to the shared stand-in driver.
#pragma once

#include "plugins/common/stand_in_driver.hpp"

namespace adit::stand_in {

inline constexpr int no_device = 100;
inline constexpr int invalid_image = 200;
inline constexpr std::size_t default_persisting_l2 = 4096;

/// Whether the card's context is set to sleep in the waits that the driver makes by itself.
__attribute__((visibility("default"))) bool context_sleeps(int card);

__attribute__((visibility("default"))) std::size_t reserved_l2_bytes();

}  // namespace adit::stand_in
