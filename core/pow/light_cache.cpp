// One long chain of Keccaks that every start waits for, so the state stays in lanes from hash to hash.
#include "pow/dataset.hpp"
#include "pow/keccak.hpp"
#include "pow/keccak_rounds.hpp"
#include "pow/words.hpp"

#include <algorithm>
#include <cstring>

namespace adit::pow {
namespace {

constexpr int passes = 4;  // The first has no partners to mix in.
constexpr std::size_t item_lanes = sizeof(Hash512) / sizeof(std::uint64_t);
constexpr std::uint32_t prefetch_run = 32;

const Hash512& partner_of(std::span<const Hash512> items, std::size_t index) noexcept {
    return items[read<std::uint32_t>(items[index], 0) % static_cast<std::uint32_t>(items.size())];
}

/// An item names its partner before it is rewritten, so the read can be started early. A prefetch still
/// waits for its page-table walk; in a run of them the walks overlap.
[[gnu::always_inline]] inline void prefetch_partners(std::span<const Hash512> items,
                                                     std::size_t first) noexcept {
    for (std::size_t index = first; index < std::min(first + prefetch_run, items.size()); ++index) {
        __builtin_prefetch(&partner_of(items, index));
    }
}

/// Lane is a 64-bit integer, or a vector of which only the first counts.
template <class Lane>
[[gnu::always_inline]] inline void chain(std::span<Hash512> items, const std::stop_token& stop) noexcept {
    static constexpr Hash512 no_partner{};
    const auto count = static_cast<std::uint32_t>(items.size());

    KeccakState<Lane> state{};
    for (std::size_t k = 0; k < item_lanes; ++k) {
        state[k] = Lane{read<std::uint64_t>(items[0], k)};
    }
    for (int pass = 0; pass < passes; ++pass) {
        for (std::uint32_t i = pass == 0 ? 1 : 0; i < count && !stop.stop_requested(); ++i) {
            if (pass > 0 && i % prefetch_run == 0) {
                prefetch_partners(items, i + prefetch_run);
            }
            const Hash512& partner = pass == 0 ? no_partner : partner_of(items, i);
#pragma GCC unroll 25
            for (std::size_t k = 0; k < state.size(); ++k) {
                state[k] = k < item_lanes ? state[k] ^ Lane { read<std::uint64_t>(partner, k) } : Lane{};
            }
            keccak_pad(state, item_lanes, keccak512_rate_lanes);
            keccak_permute(state);
#pragma GCC unroll 8
            for (std::size_t k = 0; k < item_lanes; ++k) {
                const Lane lane = state[k];
                std::memcpy(&items[i][k * sizeof(std::uint64_t)], &lane, sizeof(std::uint64_t));
            }
        }
    }
}

#ifdef __x86_64__
// With 32 registers, a rotate and three-way logic, the whole state stays out of memory.
[[gnu::target("avx512vl")]] void chain_with_avx512(std::span<Hash512> items,
                                                   const std::stop_token& stop) noexcept {
    using Lane [[gnu::vector_size(16)]] = std::uint64_t;
    chain<Lane>(items, stop);
}

[[gnu::target("bmi,bmi2")]] void chain_with_bmi(std::span<Hash512> items,
                                                const std::stop_token& stop) noexcept {
    chain<std::uint64_t>(items, stop);
}
#endif

void run_fastest_chain(std::span<Hash512> items, const std::stop_token& stop) noexcept {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl")) {
        return chain_with_avx512(items, stop);
    }
    if (__builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
        return chain_with_bmi(items, stop);
    }
#endif
    chain<std::uint64_t>(items, stop);
}

}  // namespace

bool build_light_cache(std::span<Hash512> items, const Hash256& seed, const std::stop_token& stop) noexcept {
    items[0] = keccak512(seed);
    run_fastest_chain(items, stop);
    return !stop.stop_requested();
}

}  // namespace adit::pow
