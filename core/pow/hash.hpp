#pragma once

#include <array>
#include <cstdint>

namespace adit::pow {

using Hash256 = std::array<std::uint8_t, 32>;
using Hash512 = std::array<std::uint8_t, 64>;

}  // namespace adit::pow
