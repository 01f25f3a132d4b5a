#include "common/progpow/program.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace adit::gpu::progpow {
namespace {

using Word = std::uint32_t;

constexpr unsigned math_functions = 11;
constexpr unsigned dataset_words = 4;

// Marsaglia's random number generator, seeded by a chain of FNV-1a steps.
class Kiss99 {
public:
    explicit Kiss99(std::uint64_t period) {
        Word chain = 0x811c9dc5;
        for (Word* part : {&z_, &w_, &shifter_, &congruent_}) {
            *part = chain = (chain ^ static_cast<Word>(period)) * 0x01000193;
            period = period << 32 | period >> 32;
        }
    }

    Word next() {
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

Program program_of(const Parameters& parameters, std::uint64_t period) {
    const unsigned registers = parameters.registers;
    Kiss99 random(period);
    std::vector<unsigned> targets(registers);
    std::iota(targets.begin(), targets.end(), 0);
    std::vector<unsigned> selectors = targets;
    for (unsigned last = registers - 1; last > 0; --last) {
        std::swap(targets[last], targets[random.next() % (last + 1)]);
        std::swap(selectors[last], selectors[random.next() % (last + 1)]);
    }
    auto next_target = [&, used = 0U]() mutable { return targets[used++ % registers]; };

    Program program{.parameters = parameters};
    for (unsigned step = 0; step < std::max(parameters.table_steps, parameters.math_steps); ++step) {
        if (step < parameters.table_steps) {
            program.steps.push_back(
                operation(Source::table, selectors[step % registers], 0, next_target(), random.next()));
        }
        if (step < parameters.math_steps) {
            const Word pair = random.next() % (registers * (registers - 1));
            const unsigned a = pair % registers;
            const unsigned other = pair / registers;
            const Word selector = random.next() % math_functions;
            const auto function = static_cast<Source>(
                (selector < parameters.add_selector ? selector + math_functions : selector) -
                parameters.add_selector);
            program.steps.push_back(
                operation(function, a, other >= a ? other + 1 : other, next_target(), random.next()));
        }
    }
    for (unsigned word = 0; word < dataset_words; ++word) {
        program.dataset_merges.push_back(
            operation(Source::dataset, word, 0, word == 0 ? 0 : next_target(), random.next()));
    }
    return program;
}

}  // namespace adit::gpu::progpow
