#pragma once

#include <array>
#include <cstdint>

namespace adit::pow {

using Hash256 = std::array<std::uint8_t, 32>;
using Hash512 = std::array<std::uint8_t, 64>;

struct HashResult {
    Hash256 mix_hash{};
    Hash256 final_hash{};

    bool operator==(const HashResult&) const = default;
};

}  // namespace adit::pow
