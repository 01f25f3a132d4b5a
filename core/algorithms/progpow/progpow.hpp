// One KawPow hash, a round at a time. Every step is a loop over the 16 lanes, which compilers vectorise, and
// it is all inline, so that a caller can compile it for its own instruction set.
#pragma once

#include "algorithms/hash_function.hpp"
#include "algorithms/progpow/program.hpp"
#include "algorithms/words.hpp"

#include <algorithm>
#include <bit>

namespace adit::algorithms {

/// The table is this many items from the start of the dataset.
inline constexpr std::uint32_t kawpow_table_items = 256;

using KawPowWords = std::array<std::uint32_t, 8>;

KawPowWords kawpow_opening(const Hash256& header, std::uint64_t nonce) noexcept;
Hash256 kawpow_closing(const KawPowWords& opening, const Hash256& mix_hash) noexcept;

class KawPowChain {
public:
    static constexpr std::uint32_t items_per_read = 4;

    void start(const KawPowProgram& program, const void* table, const Hash256& header,
               std::uint64_t nonce) noexcept {
        program_ = program;
        table_ = table;
        opening_ = kawpow_opening(header, nonce);
        for (std::uint32_t lane = 0; lane < lane_count; ++lane) {
            Kiss99 draw = Kiss99::folding({opening_[0], opening_[1], lane, lane});
            for (Lanes& lanes : registers_) {
                lanes[lane] = draw();
            }
        }
    }

    /// Which of the dataset's rows the round takes. Ask before the round.
    std::uint32_t next_read(std::uint32_t round, std::uint32_t rows) const noexcept {
        return registers_[0][round % lane_count] % rows;
    }

    void take_round(std::uint32_t round, const void* row) noexcept {
        alignas(sizeof(Lanes)) Lanes values;
        for (const KawPowProgram::Step& step : program_.steps) {
            evaluate(step, values);
            merge(step.merge, values);
        }
        for (std::uint32_t k = 0; k < program_.row_merges.size(); ++k) {
#pragma GCC unroll 16
            for (std::uint32_t lane = 0; lane < lane_count; ++lane) {
                values[lane] = read<std::uint32_t>(row, 4 * ((lane ^ round) % lane_count) + k);
            }
            merge(program_.row_merges[k], values);
        }
    }

    HashResult finish() const noexcept {
        Lanes folded;
        folded.fill(fnv_basis);
        for (const Lanes& lanes : registers_) {
            each(folded, folded, lanes, [](Word state, Word input) { return fnv1a(state, input); });
        }
        KawPowWords mix;
        for (std::size_t k = 0; k < mix.size(); ++k) {
            mix[k] = fnv1a(fnv1a(fnv_basis, folded[k]), folded[k + mix.size()]);
        }
        const auto mix_hash = std::bit_cast<Hash256>(mix);
        return {mix_hash, kawpow_closing(opening_, mix_hash)};
    }

private:
    static constexpr std::uint32_t lane_count = 16;
    static constexpr std::uint32_t table_words = kawpow_table_items * sizeof(Hash512) / sizeof(std::uint32_t);

    using Word = std::uint32_t;
    using Lanes = std::array<Word, lane_count>;

    /// result may be a or b. It is not returned, since copies of it cost more than the arithmetic.
    template <class Function>
    static void each(Lanes& result, const Lanes& a, const Lanes& b, Function function) noexcept {
#ifndef __clang__
#pragma GCC ivdep
#endif
        for (std::uint32_t lane = 0; lane < lane_count; ++lane) {
            result[lane] = static_cast<Word>(function(a[lane], b[lane]));
        }
    }

    /// Unlike std::rotl it has no branch, which would keep the loops scalar.
    static Word rotated_left(Word word, Word places) noexcept {
        return (word << (places % 32)) | (word >> (-places % 32));
    }

    void evaluate(const KawPowProgram::Step& step, Lanes& values) const noexcept {
        const auto with = [&](auto function) {
            each(values, registers_[step.a], registers_[step.b], function);
        };
        switch (step.operation) {
            using enum KawPowProgram::Operation;
            case add:
                return with([](Word a, Word b) { return a + b; });
            case multiply:
                return with([](Word a, Word b) { return a * b; });
            case multiply_high:
                return with([](Word a, Word b) { return std::uint64_t{a} * b >> 32; });
            case minimum:
                return with([](Word a, Word b) { return std::min(a, b); });
            case rotate_left:
                return with([](Word a, Word b) { return rotated_left(a, b); });
            case rotate_right:
                return with([](Word a, Word b) { return rotated_left(a, -b); });
            case bit_and:
                return with([](Word a, Word b) { return a & b; });
            case bit_or:
                return with([](Word a, Word b) { return a | b; });
            case bit_xor:
                return with([](Word a, Word b) { return a ^ b; });
            case leading_zeros:
                return with([](Word a, Word b) { return std::countl_zero(a) + std::countl_zero(b); });
            case one_bits:
                return with([](Word a, Word b) { return std::popcount(a) + std::popcount(b); });
            case table_read:
                break;
        }
        with([this](Word a, Word) { return read<Word>(table_, a % table_words); });
    }

    void merge(const KawPowProgram::Merge& how, const Lanes& values) noexcept {
        Lanes& lanes = registers_[how.destination];
        const auto with = [&](auto function) { each(lanes, lanes, values, function); };
        switch (const Word places = how.places; how.kind) {
            using enum KawPowProgram::Merge::Kind;
            case scale_then_add:
                return with([](Word a, Word b) { return 33 * a + b; });
            case xor_then_scale:
                return with([](Word a, Word b) { return 33 * (a ^ b); });
            case rotate_left:
                return with([=](Word a, Word b) { return rotated_left(a, places) ^ b; });
            case rotate_right:
                return with([=](Word a, Word b) { return rotated_left(a, -places) ^ b; });
        }
    }

    alignas(sizeof(Lanes)) std::array<Lanes, kawpow_registers> registers_;
    KawPowProgram program_;
    KawPowWords opening_;
    const void* table_;
};

/// What sets one ProgPoW variant apart from another.
struct ProgPowParameters {
    std::string_view name;  ///< As plugins know it.
    std::uint64_t blocks_per_period = 0;
    std::uint32_t registers = 0;    ///< In each lane; 32 at most.
    std::uint32_t table_steps = 0;  ///< In each round. The specification calls them cache operations.
    std::uint32_t math_steps = 0;   ///< In each round.
    std::string_view tag;           ///< The 15 characters that pad its Keccak states.
};

class ProgPow final : public HashFunction {
public:
    explicit ProgPow(const ProgPowParameters& parameters) : parameters_(parameters) {}

    const ProgPowParameters& parameters() const { return parameters_; }

    std::string_view name() const override { return parameters_.name; }
    std::vector<HashResult> hash_many(const LightDataset& dataset,
                                      std::span<const Attempt> attempts) const override;
    HashResult hash_with_hint(const LightDataset& dataset, const Attempt& attempt,
                              Reads& hint) const override;
    Hash256 final_hash(const Hash256& header, std::uint64_t nonce, const Hash256& mix_hash) const override;
    std::vector<Hash512> table_of(const LightDataset& dataset) const override;
    bool depends_on_height() const override { return true; }
    std::uint64_t program_of(std::uint64_t height) const override {
        return height / parameters_.blocks_per_period;
    }
    std::uint32_t read_bytes() const override { return KawPowChain::items_per_read * sizeof(Hash512); }

private:
    ProgPowParameters parameters_;
};

}  // namespace adit::algorithms
