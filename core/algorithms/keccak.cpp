#include "algorithms/keccak.hpp"

#include "algorithms/keccak_rounds.hpp"
#include "algorithms/words.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

namespace adit::algorithms {
namespace {

using State = KeccakState<std::uint64_t>;

ADIT_CLONED_FOR_AVX2 void permute(State& state) noexcept {
    keccak_permute(state);
}

template <class Hash>
Hash sponge(std::span<const std::uint8_t> message, std::size_t rate_lanes) noexcept {
    const std::size_t rate = rate_lanes * sizeof(std::uint64_t);
    State state{};
    auto* const bytes = reinterpret_cast<std::uint8_t*>(state.data());
    std::size_t filled = std::min(message.size(), rate);
    std::copy_n(message.begin(), filled, bytes);
    while (filled == rate) {
        permute(state);
        message = message.subspan(rate);
        filled = std::min(message.size(), rate);
        std::transform(bytes, bytes + filled, message.begin(), bytes, std::bit_xor{});
    }
    bytes[filled] ^= 0x01;
    bytes[rate - 1] ^= 0x80;
    permute(state);
    Hash hash;
    std::memcpy(hash.data(), bytes, hash.size());
    return hash;
}

}  // namespace

Hash256 keccak256(std::span<const std::uint8_t> message) noexcept {
    return sponge<Hash256>(message, keccak256_rate_lanes);
}

Hash512 keccak512(std::span<const std::uint8_t> message) noexcept {
    return sponge<Hash512>(message, keccak512_rate_lanes);
}

}  // namespace adit::algorithms
