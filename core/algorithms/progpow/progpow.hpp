// The ProgPoW family, of which KawPow is one variant.
#pragma once

#include "algorithms/hash_function.hpp"
#include "algorithms/progpow/program.hpp"
#include "algorithms/words.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace adit::algorithms {

using ProgPowWords = std::array<std::uint32_t, 8>;

/// The Keccak-f[800] that begins a hash. Its first two words seed the lanes.
ProgPowWords progpow_opening(const ProgPowParameters& parameters, const Hash256& header,
                             std::uint64_t nonce) noexcept;

/// The Keccak-f[800] that ends a hash.
Hash256 progpow_closing(const ProgPowParameters& parameters, const Hash256& header,
                        const ProgPowWords& opening, const Hash256& mix_hash) noexcept;

/// Computes one hash, a round at a time, as chains.hpp describes. Every step is a loop over the 16 lanes,
/// which compilers vectorise. It is all inline, so that a caller can compile it for its own instruction set.
class ProgPowChain {
public:
    static constexpr std::uint32_t items_per_read = 4;
    static constexpr std::uint32_t table_items = 256;

    /// The table holds the dataset's first table_items items. It and the parameters must outlive the hash.
    void start(const ProgPowParameters& parameters, const ProgPowProgram& program, const void* table,
               const Hash256& header, std::uint64_t nonce) noexcept {
        parameters_ = &parameters;
        program_ = program;
        table_ = table;
        header_ = header;
        opening_ = progpow_opening(parameters, header, nonce);
        const auto registers = std::span(registers_).first(parameters.registers);
        for (std::uint32_t lane = 0; lane < lane_count; ++lane) {
            Kiss99 draw = Kiss99::seeded({opening_[0], opening_[1], lane, lane});
            for (Lanes& lanes : registers) {
                lanes[lane] = draw();
            }
        }
    }

    /// Returns the row of the dataset that the round will read. A row is items_per_read items.
    std::uint32_t next_read(std::uint32_t round, std::uint32_t rows) const noexcept {
        return registers_[0][round % lane_count] % rows;
    }

    void take_round(std::uint32_t round, const void* row) noexcept {
        alignas(sizeof(Lanes)) Lanes values;
        for (const ProgPowProgram::Step& step : std::span(program_.steps).first(program_.step_count)) {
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
        for (const Lanes& lanes : std::span(registers_).first(parameters_->registers)) {
            each(folded, folded, lanes, [](Word state, Word input) { return fnv1a(state, input); });
        }
        ProgPowWords mix;
        for (std::size_t k = 0; k < mix.size(); ++k) {
            mix[k] = fnv1a(fnv1a(fnv_basis, folded[k]), folded[k + mix.size()]);
        }
        const auto mix_hash = std::bit_cast<Hash256>(mix);
        return {mix_hash, progpow_closing(*parameters_, header_, opening_, mix_hash)};
    }

private:
    static constexpr std::uint32_t lane_count = 16;
    static constexpr std::uint32_t table_words = table_items * sizeof(Hash512) / sizeof(std::uint32_t);

    using Word = std::uint32_t;
    using Lanes = std::array<Word, lane_count>;

    /// Applies the function in each lane. The result, which may be a or b, is a parameter because copying it
    /// would cost more than the arithmetic.
    template <class Function>
    static void each(Lanes& result, const Lanes& a, const Lanes& b, Function function) noexcept {
#ifndef __clang__
#pragma GCC ivdep
#endif
        for (std::uint32_t lane = 0; lane < lane_count; ++lane) {
            result[lane] = static_cast<Word>(function(a[lane], b[lane]));
        }
    }

    /// std::rotl has a branch, which would keep the loops from being vectorised.
    static Word rotated_left(Word word, Word places) noexcept {
        return (word << (places % 32)) | (word >> (-places % 32));
    }

    void evaluate(const ProgPowProgram::Step& step, Lanes& values) const noexcept {
        const auto with = [&](auto function) {
            each(values, registers_[step.a], registers_[step.b], function);
        };
        switch (step.operation) {
            using enum ProgPowProgram::Operation;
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

    void merge(const ProgPowProgram::Merge& how, const Lanes& values) noexcept {
        Lanes& lanes = registers_[how.destination];
        const auto with = [&](auto function) { each(lanes, lanes, values, function); };
        switch (const Word places = how.places; how.kind) {
            using enum ProgPowProgram::Merge::Kind;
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

    alignas(sizeof(Lanes)) std::array<Lanes, ProgPowParameters::max_registers> registers_;
    ProgPowProgram program_;
    Hash256 header_;
    ProgPowWords opening_;
    const ProgPowParameters* parameters_;
    const void* table_;
};

class ProgPow final : public HashFunction {
public:
    /// Throws std::invalid_argument, naming the parameter, if one is out of range.
    explicit ProgPow(const ProgPowParameters& parameters);

    const ProgPowParameters& parameters() const { return parameters_; }

    std::string_view name() const override { return parameters_.name; }
    std::vector<HashResult> hash_many(const LightDataset& dataset,
                                      std::span<const Attempt> attempts) const override;
    HashResult hash_with_hint(const LightDataset& dataset, const Attempt& attempt,
                              Reads& hint) const override;
    Hash256 final_hash(const Attempt& attempt, const Hash256& mix_hash) const override;
    std::uint32_t table_items() const override { return ProgPowChain::table_items; }
    std::uint64_t blocks_per_program() const override { return parameters_.blocks_per_period; }
    std::uint32_t read_bytes() const override { return ProgPowChain::items_per_read * sizeof(Hash512); }
    std::uint32_t reads_per_hash() const override { return parameters_.rounds; }

private:
    ProgPowParameters parameters_;
};

}  // namespace adit::algorithms
