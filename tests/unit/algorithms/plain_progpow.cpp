// ProgPoW, after EIP-1057 at version 0.9.4, with each variant's Keccak states.
#include "unit/algorithms/plain.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace adit::test::plain {
namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;
using Mix = std::array<Words, 16>;  // The registers of each lane.

constexpr Word lanes = 16;
constexpr Word fnv_basis = 0x811c9dc5;

Word fnv1a(Word hash, Word data) {
    return (hash ^ data) * 0x01000193;
}

struct Kiss99 {
    Kiss99(Word a, Word b, Word c, Word d)
        : z(fnv1a(fnv_basis, a)), w(fnv1a(z, b)), jsr(fnv1a(w, c)), jcong(fnv1a(jsr, d)) {}

    Word operator()() {
        z = 36969 * (z & 65535) + (z >> 16);
        w = 18000 * (w & 65535) + (w >> 16);
        jsr ^= jsr << 17;
        jsr ^= jsr >> 13;
        jsr ^= jsr << 5;
        jcong = 69069 * jcong + 1234567;
        return (((z << 16) + w) ^ jcong) + jsr;
    }

    Word z, w, jsr, jcong;
};

/// One round of Keccak-f[800], after FIPS 202. The shift register yields the round constants.
void keccak_round(Words& state, std::uint8_t& shift_register) {
    std::array<Word, 5> parity{};
    for (Word i = 0; i < 25; ++i) {
        parity[i % 5] ^= state[i];
    }
    for (Word i = 0; i < 25; ++i) {  // theta
        state[i] ^= parity[(i + 4) % 5] ^ std::rotl(parity[(i + 1) % 5], 1);
    }
    Words moved = state;
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {  // rho and pi
        const Word rotated = std::rotl(state[x + 5 * y], (t + 1) * (t + 2) / 2);
        x = std::exchange(y, (2 * x + 3 * y) % 5);
        moved[x + 5 * y] = rotated;
    }
    for (Word i = 0; i < 25; ++i) {  // chi
        state[i] = moved[i] ^ (~moved[i / 5 * 5 + (i + 1) % 5] & moved[i / 5 * 5 + (i + 2) % 5]);
    }
    for (int j = 0; j < 7; ++j) {  // iota
        state[0] ^= static_cast<Word>(std::uint64_t{shift_register & 1U} << ((1 << j) - 1));
        shift_register = (shift_register << 1) ^ (shift_register >> 7) * 0x71;
    }
}

/// Joins the parts, fills the state up with zeros, permutes it, and returns the first eight words.
std::array<Word, 8> keccak_f800(std::initializer_list<std::span<const Word>> parts) {
    Words state;
    for (const std::span<const Word> part : parts) {
        state.insert(state.end(), part.begin(), part.end());
    }
    state.resize(25);
    std::uint8_t shift_register = 1;
    for (int round = 0; round < 22; ++round) {
        keccak_round(state, shift_register);
    }
    std::array<Word, 8> digest{};
    std::copy_n(state.begin(), 8, digest.begin());
    return digest;
}

Word math(Word a, Word b, Word selector, Word add_selector) {
    const auto places = static_cast<int>(b % 32);
    std::array<Word, 11> results{a + b,
                                 a * b,
                                 static_cast<Word>(std::uint64_t{a} * b >> 32),
                                 std::min(a, b),
                                 std::rotl(a, places),
                                 std::rotr(a, places),
                                 a & b,
                                 a | b,
                                 a ^ b,
                                 static_cast<Word>(std::countl_zero(a) + std::countl_zero(b)),
                                 static_cast<Word>(std::popcount(a) + std::popcount(b))};
    std::ranges::rotate(results, results.end() - add_selector);
    return results[selector % 11];
}

void merge(Word& a, Word b, Word selector) {
    const auto places = static_cast<int>((selector >> 16) % 31 + 1);
    const std::array results{a * 33 + b, (a ^ b) * 33, std::rotl(a, places) ^ b, std::rotr(a, places) ^ b};
    a = results[selector % 4];
}

Words dataset_words(const algorithms::LightDataset& dataset, Word first_item, Word items) {
    Words words;
    for (Word i = 0; i < items; ++i) {
        const auto item = std::bit_cast<std::array<Word, 16>>(plain::dataset_item(dataset, first_item + i));
        words.insert(words.end(), item.begin(), item.end());
    }
    return words;
}

/// Runs the period's program on one lane's registers. dag holds the lane's four words of this round.
void run_program(const algorithms::ProgPowParameters& parameters, std::uint64_t period, const Words& cache,
                 std::span<const Word> dag, Words& mix) {
    const Word registers = parameters.registers;
    Kiss99 random(period, period >> 32, period, period >> 32);
    Words destinations(registers);
    std::iota(destinations.begin(), destinations.end(), 0);
    Words sources = destinations;
    for (Word i = registers - 1; i > 0; --i) {
        std::swap(destinations[i], destinations[random() % (i + 1)]);
        std::swap(sources[i], sources[random() % (i + 1)]);
    }

    Word merges = 0;
    for (Word i = 0; i < std::max(parameters.table_steps, parameters.math_steps); ++i) {
        if (i < parameters.table_steps) {
            const Word data = cache[mix[sources[i % registers]] % cache.size()];
            merge(mix[destinations[merges++ % registers]], data, random());
        }
        if (i < parameters.math_steps) {
            const Word pair = random() % (registers * (registers - 1));
            const Word first = pair % registers;
            const Word second = pair / registers + (pair / registers >= first ? 1 : 0);
            const Word data = math(mix[first], mix[second], random(), parameters.add_selector);
            merge(mix[destinations[merges++ % registers]], data, random());
        }
    }
    for (Word i = 0; i < 4; ++i) {
        merge(mix[i == 0 ? 0 : destinations[merges++ % registers]], dag[i], random());
    }
}

}  // namespace

algorithms::HashResult progpow(const algorithms::ProgPowParameters& parameters,
                               const algorithms::LightDataset& dataset, const algorithms::Attempt& attempt) {
    using enum algorithms::KeccakForm;
    const auto header = std::bit_cast<std::array<Word, 8>>(attempt.header);
    Words opening_padding(parameters.tag.begin(), parameters.tag.end());
    Words closing_padding = opening_padding;
    if (parameters.keccak == padded) {
        opening_padding = {1, 0, 0, 0, 0, 0, 0, 0, 0x80008081};
        closing_padding = {0, 1, 0, 0, 0, 0, 0, 0, 0x80008081};
    }
    const auto opening =
        keccak_f800({header, std::bit_cast<std::array<Word, 2>>(attempt.nonce), opening_padding});
    std::array seed{opening[0], opening[1]};
    if (parameters.keccak == bare) {
        auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(seed);
        std::ranges::reverse(bytes);
        seed = std::bit_cast<std::array<Word, 2>>(bytes);
    }

    Mix mix;
    for (Word lane = 0; lane < lanes; ++lane) {
        mix[lane].resize(parameters.registers);
        std::ranges::generate(mix[lane], Kiss99(seed[0], seed[1], lane, lane));
    }

    const Words cache = dataset_words(dataset, 0, 256);
    for (Word round = 0; round < parameters.rounds; ++round) {
        const Words row = dataset_words(dataset, mix[round % lanes][0] % (dataset.pages / 2) * 4, 4);
        for (Word lane = 0; lane < lanes; ++lane) {
            run_program(parameters, attempt.height / parameters.blocks_per_period, cache,
                        std::span(row).subspan((lane ^ round) % lanes * 4, 4), mix[lane]);
        }
    }

    std::array<Word, 8> digest{};
    digest.fill(fnv_basis);
    for (Word lane = 0; lane < lanes; ++lane) {
        digest[lane % 8] =
            fnv1a(digest[lane % 8], std::accumulate(mix[lane].begin(), mix[lane].end(), fnv_basis, fnv1a));
    }
    return {
        std::bit_cast<Hash256>(digest),
        std::bit_cast<Hash256>(parameters.keccak == bare ? keccak_f800({header, seed, digest})
                                                         : keccak_f800({opening, digest, closing_padding}))};
}

}  // namespace adit::test::plain
