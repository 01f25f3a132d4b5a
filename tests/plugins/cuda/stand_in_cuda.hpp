// What the stand-in libcuda adds to the shared stand-in driver.
#pragma once

#include "plugins/common/stand_in_driver.hpp"

namespace adit::stand_in {

inline constexpr int no_device = 100;
inline constexpr int invalid_image = 200;
inline constexpr int kernel_time_limit = 17;
inline constexpr std::size_t default_persisting_l2 = 4096;

inline Card cuda_card(const std::string& name, int bus, int capability, std::uint64_t mebibytes = 8192,
                      int units = 20) {
    return {.name = name,
            .pci = "0000:" + std::to_string(bus) + "A:00.0",
            .memory_bytes = mebibytes << 20,
            .attributes = {{16, units},
                           {kernel_time_limit, 0},
                           {38, 2 << 20},
                           {75, capability / 10},
                           {76, capability % 10},
                           {108, 3 << 19}}};
}

/// Whether the card's context is set to sleep in the waits that the driver makes by itself.
__attribute__((visibility("default"))) bool context_sleeps(int card);

__attribute__((visibility("default"))) std::size_t reserved_l2_bytes();

}  // namespace adit::stand_in
