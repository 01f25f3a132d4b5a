#include "algorithms/progpow/progpow.hpp"

#include "algorithms/chains.hpp"
#include "algorithms/keccak_rounds.hpp"

#include <stdexcept>
#include <string>

namespace adit::algorithms {
namespace {

/// Applies Keccak-f[800] to the message, padded with as much of the tag as fits.
template <class Message>
ProgPowWords permuted(std::string_view tag, const Message& message) noexcept {
    constexpr std::size_t message_words = sizeof message / sizeof(std::uint32_t);
    KeccakState<std::uint32_t> state{};
    std::memcpy(state.data(), &message, sizeof message);
    std::copy_n(tag.begin(), state.size() - message_words, state.begin() + message_words);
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

ProgPowWords progpow_opening(std::string_view tag, const Hash256& header, std::uint64_t nonce) noexcept {
    return permuted(tag, concatenated(header, nonce));
}

Hash256 progpow_closing(std::string_view tag, const ProgPowWords& opening, const Hash256& mix_hash) noexcept {
    return std::bit_cast<Hash256>(permuted(tag, concatenated(opening, mix_hash)));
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
    require("characters in its tag", parameters.tag.size(), ProgPowParameters::tag_length,
            ProgPowParameters::tag_length);
}

std::vector<HashResult> ProgPow::hash_many(const LightDataset& dataset,
                                           std::span<const Attempt> attempts) const {
    return run_chains<ProgPowChain>(dataset, attempts, starter(*this, dataset));
}

HashResult ProgPow::hash_with_hint(const LightDataset& dataset, const Attempt& attempt, Reads& hint) const {
    return follow_hint<ProgPowChain>(dataset, attempt, hint, starter(*this, dataset));
}

Hash256 ProgPow::final_hash(const Hash256& header, std::uint64_t nonce, const Hash256& mix_hash) const {
    return progpow_closing(parameters_.tag, progpow_opening(parameters_.tag, header, nonce), mix_hash);
}

}  // namespace adit::algorithms
