// Values that differ from run to run.
#pragma once

#include "base/hash.hpp"

#include <algorithm>
#include <random>

namespace adit {

inline std::uint64_t random_seed() {
    std::random_device system;
    return std::uniform_int_distribution<std::uint64_t>()(system);
}

inline Hash256 random_header() {
    std::mt19937_64 random(random_seed());
    Hash256 header;
    std::ranges::generate(header, [&] { return static_cast<std::uint8_t>(random()); });
    return header;
}

}  // namespace adit
