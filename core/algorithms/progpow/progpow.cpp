#include "algorithms/progpow/progpow.hpp"

#include "algorithms/chains.hpp"
#include "algorithms/keccak_rounds.hpp"

#include <stdexcept>
#include <string>

namespace adit::algorithms {
namespace {

using Padding = std::array<std::uint32_t, ProgPowParameters::tag_length>;

constexpr Padding opening_constants{1, 0, 0, 0, 0, 0, 0, 0, 0x80008081};
constexpr Padding closing_constants{0, 1, 0, 0, 0, 0, 0, 0, 0x80008081};

Padding padding_of(const ProgPowParameters& parameters, const Padding& constants) noexcept {
    Padding tag{};
    std::ranges::copy(parameters.tag, tag.begin());
    return parameters.keccak == KeccakForm::padded ? constants : tag;
}

std::uint32_t byte_swapped(std::uint32_t word) noexcept {
    return std::rotr(word & 0x00ff00ffU, 8) | std::rotl(word & 0xff00ff00U, 8);
}

/// Applies Keccak-f[800] to the message, followed by as much of the padding as fits.
template <class Message>
ProgPowWords permuted(const Message& message, const Padding& padding) noexcept {
    constexpr std::size_t message_words = sizeof message / sizeof(std::uint32_t);
    KeccakState<std::uint32_t> state{};
    std::memcpy(state.data(), &message, sizeof message);
    std::copy_n(padding.begin(), state.size() - message_words, state.begin() + message_words);
    keccak_permute<std::uint32_t>(state);
    ProgPowWords words{};
    std::copy_n(state.begin(), words.size(), words.begin());
    return words;
}

/// Returns the function that starts a chain. It owns the table that the chain reads.
auto starter(const ProgPow& function, const LightDataset& dataset) {
    return [&parameters = function.parameters(), table = function.table_of(dataset)](ProgPowChain& chain,
                                                                                     const Attempt& one) {
        chain.start(parameters, progpow_program(parameters, one.height), table.data(), one.header, one.nonce);
    };
}

}  // namespace

ProgPowWords progpow_opening(const ProgPowParameters& parameters, const Hash256& header,
                             std::uint64_t nonce) noexcept {
    const ProgPowWords words =
        permuted(concatenated(header, nonce), padding_of(parameters, opening_constants));
    // The bare form reads its seed as one big-endian number.
    return parameters.keccak == KeccakForm::bare
               ? ProgPowWords{byte_swapped(words[1]), byte_swapped(words[0])}
               : words;
}

Hash256 progpow_closing(const ProgPowParameters& parameters, const Hash256& header,
                        const ProgPowWords& opening, const Hash256& mix_hash) noexcept {
    const Padding padding = padding_of(parameters, closing_constants);
    const std::array seed{opening[0], opening[1]};
    return std::bit_cast<Hash256>(parameters.keccak == KeccakForm::bare
                                      ? permuted(concatenated(concatenated(header, seed), mix_hash), padding)
                                      : permuted(concatenated(opening, mix_hash), padding));
}

ProgPow::ProgPow(const ProgPowParameters& parameters) : parameters_(parameters) {
    const auto require = [&](const char* what, std::uint64_t value, std::uint64_t least, std::uint64_t most) {
        if (value < least || value > most) {
            throw std::invalid_argument("the ProgPoW variant \"" + std::string(parameters.name) +
                                        "\" cannot have " + std::to_string(value) + " " + what);
        }
    };
    require("characters in its name", parameters.name.size(), 1, UINT64_MAX);
    require("blocks per period", parameters.blocks_per_period, 1, UINT64_MAX);
    require("registers", parameters.registers, 2, ProgPowParameters::max_registers);
    require("table steps", parameters.table_steps, 0, ProgPowParameters::max_steps);
    require("math steps", parameters.math_steps, 0, ProgPowParameters::max_steps);
    const std::size_t tag_length =
        parameters.keccak == KeccakForm::tagged ? ProgPowParameters::tag_length : 0;
    require("characters in its tag", parameters.tag.size(), tag_length, tag_length);
    // Each of the 16 lanes chooses the row equally often.
    require("rounds", parameters.rounds, 16, std::min(parameters.rounds / 16 * 16, rounds_per_hash));
    require("as the selector of addition", parameters.add_selector, 0,
            ProgPowParameters::math_operations - 1);
}

std::vector<HashResult> ProgPow::hash_many(const LightDataset& dataset,
                                           std::span<const Attempt> attempts) const {
    return run_chains<ProgPowChain>(dataset, attempts, starter(*this, dataset), parameters_.rounds);
}

HashResult ProgPow::hash_with_hint(const LightDataset& dataset, const Attempt& attempt, Reads& hint) const {
    return follow_hint<ProgPowChain>(dataset, attempt, hint, starter(*this, dataset), parameters_.rounds);
}

Hash256 ProgPow::final_hash(const Attempt& attempt, const Hash256& mix_hash) const {
    return progpow_closing(parameters_, attempt.header,
                           progpow_opening(parameters_, attempt.header, attempt.nonce), mix_hash);
}

}  // namespace adit::algorithms
