#include "algorithms/target.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace adit::algorithms {
namespace {

/// Returns numerator * 2^shift / divisor, rounded down and at most 2^256 - 1. Long division keeps it exact.
Hash256 quotient(std::uint16_t numerator, int shift, double divisor) noexcept {
    constexpr int mantissa_bits = std::numeric_limits<double>::digits;
    int exponent = 0;
    const auto mantissa =
        static_cast<std::uint64_t>(std::ldexp(std::frexp(divisor, &exponent), mantissa_bits));

    // The numerator is below the mantissa, so its own digits add nothing to the quotient.
    Hash256 target{};
    std::uint64_t remainder = numerator;
    for (int bit = shift - (exponent - mantissa_bits) - 1; bit >= 0; --bit) {
        remainder *= 2;
        if (remainder < mantissa) {
            continue;
        }
        if (bit >= 256) {
            target.fill(0xff);
            break;
        }
        remainder -= mantissa;
        target[31 - bit / 8] |= 1U << (bit % 8);
    }
    return target;
}

template <class Number>
Number leading_bytes(const Hash256& target, int count) noexcept {
    return std::accumulate(target.begin(), target.begin() + count, Number{},
                           [](Number sum, std::uint8_t byte) { return sum * 256 + byte; });
}

}  // namespace

std::uint64_t boundary_of(const Hash256& target) noexcept {
    return leading_bytes<std::uint64_t>(target, 8);
}

Hash256 target_for_hashes(double hashes) noexcept {
    return quotient(1, 256, hashes);
}

Hash256 target_for_stratum_difficulty(double difficulty) noexcept {
    return quotient(0xffff, 208, difficulty);
}

double hashes_per_share(const Hash256& target) noexcept {
    return 0x1p256 / (leading_bytes<double>(target, 32) + 1);
}

}  // namespace adit::algorithms
