// BLAKE3, for messages that fit its first chunk. Debian 12 has no library of it for C or C++.
#pragma once

#include "base/hash.hpp"

#include <span>

namespace adit::algorithms {

/// Returns the first 64 bytes of output, of which the first 32 are the ordinary hash. The message has at most
/// 1,024 bytes.
Hash512 blake3(std::span<const std::uint8_t> message) noexcept;

}  // namespace adit::algorithms
