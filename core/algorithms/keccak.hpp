// Keccak with its original padding, which is not that of SHA-3.
#pragma once

#include "base/hash.hpp"

#include <span>

namespace adit::algorithms {

Hash256 keccak256(std::span<const std::uint8_t> message) noexcept;
Hash512 keccak512(std::span<const std::uint8_t> message) noexcept;

}  // namespace adit::algorithms
