#include "pow/kawpow_chain.hpp"

#include "pow/keccak_rounds.hpp"

#include <string_view>

namespace adit::pow {
namespace {

/// Keccak-f[800] of the message, with as much of the padding as fits.
template <class Message>
KawPowWords permuted(const Message& message) noexcept {
    constexpr std::string_view padding = "rAVENCOINKAWPOW";
    constexpr std::size_t message_words = sizeof message / sizeof(std::uint32_t);
    KeccakState<std::uint32_t> state{};
    std::memcpy(state.data(), &message, sizeof message);
    std::copy_n(padding.begin(), state.size() - message_words, state.begin() + message_words);
    keccak_permute<std::uint32_t>(state);
    KawPowWords words{};
    std::copy_n(state.begin(), words.size(), words.begin());
    return words;
}

}  // namespace

KawPowWords kawpow_opening(const Hash256& header, std::uint64_t nonce) noexcept {
    return permuted(joined(header, nonce));
}

Hash256 kawpow_closing(const KawPowWords& opening, const Hash256& mix_hash) noexcept {
    return std::bit_cast<Hash256>(permuted(joined(opening, mix_hash)));
}

}  // namespace adit::pow
