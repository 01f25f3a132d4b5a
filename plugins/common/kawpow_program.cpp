#include "common/kawpow_program.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace adit::gpu::kawpow {
namespace {

using Word = std::uint32_t;

constexpr unsigned table_steps = 11;
constexpr unsigned math_steps = 18;
constexpr unsigned math_functions = 11;
constexpr unsigned dataset_words = 4;

// Marsaglia's KISS99, seeded by a chain of FNV-1a steps.
class Dice {
public:
    explicit Dice(std::uint64_t period) {
        Word chain = 0x811c9dc5;
        for (Word* part : {&z_, &w_, &shifter_, &congruent_}) {
            *part = chain = (chain ^ static_cast<Word>(period)) * 0x01000193;
            period = period << 32 | period >> 32;
        }
    }

    Word roll() {
        z_ = 36969 * (z_ & 0xffff) + (z_ >> 16);
        w_ = 18000 * (w_ & 0xffff) + (w_ >> 16);
        shifter_ ^= shifter_ << 17;
        shifter_ ^= shifter_ >> 13;
        shifter_ ^= shifter_ << 5;
        congruent_ = 69069 * congruent_ + 1234567;
        return (((z_ << 16) + w_) ^ congruent_) + shifter_;
    }

private:
    Word z_ = 0;
    Word w_ = 0;
    Word shifter_ = 0;
    Word congruent_ = 0;
};

Operation operation(Source source, unsigned a, unsigned b, unsigned target, Word selector) {
    constexpr std::array merges{Merge::multiply_add, Merge::xor_multiply, Merge::rotate_xor,
                                Merge::rotate_xor};
    const unsigned places = (selector >> 16) % 31 + 1;
    return {source, a, b, target, merges[selector % 4], selector % 4 == 3 ? 32 - places : places};
}

}  // namespace

Program program_of(std::uint64_t period) {
    Dice dice(period);
    std::array<unsigned, lane_registers> targets{};
    std::iota(targets.begin(), targets.end(), 0);
    std::array selectors = targets;
    for (unsigned last = lane_registers - 1; last > 0; --last) {
        std::swap(targets[last], targets[dice.roll() % (last + 1)]);
        std::swap(selectors[last], selectors[dice.roll() % (last + 1)]);
    }

    Program program;
    const unsigned* target = targets.data();
    for (unsigned step = 0; step < math_steps; ++step) {
        if (step < table_steps) {
            program.steps.push_back(operation(Source::table, selectors[step], 0, *target++, dice.roll()));
        }
        const Word pair = dice.roll() % (lane_registers * (lane_registers - 1));
        const unsigned a = pair % lane_registers;
        const unsigned other = pair / lane_registers;
        const auto function = static_cast<Source>(dice.roll() % math_functions);
        program.steps.push_back(
            operation(function, a, other >= a ? other + 1 : other, *target++, dice.roll()));
    }
    for (unsigned word = 0; word < dataset_words; ++word) {
        program.dataset_merges.push_back(
            operation(Source::dataset, word, 0, word == 0 ? 0 : *target++, dice.roll()));
    }
    return program;
}

}  // namespace adit::gpu::kawpow
