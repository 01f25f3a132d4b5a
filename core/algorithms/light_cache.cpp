// The light cache is one long chain of Keccak hashes, and mining cannot start without it. To save time, the
// Keccak state is kept from one hash to the next.
#include "algorithms/dataset.hpp"
#include "algorithms/keccak.hpp"
#include "algorithms/keccak_rounds.hpp"
#include "algorithms/words.hpp"

#include <algorithm>
#include <cstring>

namespace adit::algorithms {
namespace {

constexpr int passes = 4;  // The first pass fills the cache, and the others mix two items into each.
constexpr std::size_t item_lanes = sizeof(Hash512) / sizeof(std::uint64_t);
constexpr std::uint32_t prefetch_run = 32;

/// An item is replaced by the hash of the previous item and its partner, which its first word selects.
[[gnu::always_inline]] inline const Hash512& partner_of(std::span<const Hash512> items,
                                                        std::size_t index) noexcept {
    return items[read<std::uint32_t>(&items[index], 0) % static_cast<std::uint32_t>(items.size())];
}

/// An item names its partner before it is rewritten, so the read can be started early. A prefetch still
/// waits for its page-table walk; in a run of them the walks overlap.
[[gnu::always_inline]] inline void prefetch_partners(std::span<const Hash512> items,
                                                     std::size_t first) noexcept {
    for (std::size_t index = first; index < std::min(first + prefetch_run, items.size()); ++index) {
        __builtin_prefetch(&partner_of(items, index));
    }
}

ADIT_CLONED_FOR_AVX2 void run_passes(std::span<Hash512> items, const std::stop_token& stop) noexcept {
    static constexpr Hash512 no_partner{};
    KeccakState<std::uint64_t> state{};
    std::memcpy(state.data(), items.data(), sizeof(Hash512));
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t i = pass == 0 ? 1 : 0; i < items.size() && !stop.stop_requested(); ++i) {
            if (pass > 0 && i % prefetch_run == 0) {
                prefetch_partners(items, i + prefetch_run);
            }
            const Hash512& partner = pass == 0 ? no_partner : partner_of(items, i);
#pragma GCC unroll 25
            for (std::size_t k = 0; k < state.size(); ++k) {
                state[k] = k < item_lanes ? state[k] ^ read<std::uint64_t>(&partner, k) : 0;
            }
            keccak_pad(state, item_lanes, keccak512_rate_lanes);
            keccak_permute(state);
            std::memcpy(&items[i], state.data(), sizeof(Hash512));
        }
    }
}

}  // namespace

bool build_light_cache(std::span<Hash512> items, const Hash256& seed, const std::stop_token& stop) noexcept {
    items[0] = keccak512(seed);
    run_passes(items, stop);
    return !stop.stop_requested();
}

}  // namespace adit::algorithms
