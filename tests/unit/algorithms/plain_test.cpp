// The fast verifier against the plain references.
#include "unit/algorithms/plain.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/ethash/ethash.hpp"
#include "algorithms/progpow/progpow.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <stdexcept>

namespace adit::algorithms {
namespace {

namespace plain = test::plain;

constexpr int trials = 25;

/// Its random numbers are the same on every run and every platform.
class FastCode : public testing::Test {
protected:
    std::uint32_t between(std::uint32_t least, std::uint32_t most) {
        return least + random() % (most - least + 1);
    }

    template <class Bytes>
    Bytes any(Bytes bytes) {
        std::ranges::generate(bytes, [this] { return between(1, 127); });
        return bytes;
    }

    LightDataset any_dataset() {
        light_cache = plain::light_cache(between(1, 50), any(Hash256{}));
        return {light_cache, between(128, INT32_MAX >> between(0, 23)), 16 * between(1, 3)};
    }

    Attempt any_attempt() { return {any(Hash256{}), random() >> between(0, 63), random()}; }

    std::mt19937_64 random{1};
    std::vector<Hash512> light_cache;
};

TEST_F(FastCode, BuildsThePlainLightCache) {
    for (int trial = 0; trial < trials; ++trial) {
        const Hash256 seed = any(Hash256{});
        std::vector<Hash512> items(between(1, 200));
        ASSERT_TRUE(build_light_cache(items, seed));
        ASSERT_EQ(items, plain::light_cache(items.size(), seed)) << "trial " << trial;
    }
}

TEST_F(FastCode, HashesAsPlainEthashDoes) {
    for (int trial = 0; trial < trials; ++trial) {
        const LightDataset dataset = any_dataset();
        const Attempt attempt = any_attempt();
        ASSERT_EQ(Ethash().hash(dataset, attempt), plain::ethash(dataset, attempt)) << "trial " << trial;
    }
}

TEST_F(FastCode, HashesAsPlainProgPowDoesWithAnyParameters) {
    // Half of the values are at a limit.
    const auto often_extreme = [this](std::uint32_t least, std::uint32_t most) {
        return std::array{least, most, between(least, most), between(least, most)}[random() % 4];
    };
    for (int trial = 0; trial < 2 * trials; ++trial) {
        const auto keccak = static_cast<KeccakForm>(trial % 3);
        const std::string tag =
            any(std::string(keccak == KeccakForm::tagged ? ProgPowParameters::tag_length : 0, ' '));
        const ProgPow function({.name = "random",
                                .blocks_per_period = often_extreme(1, 100),
                                .registers = often_extreme(2, ProgPowParameters::max_registers),
                                .table_steps = often_extreme(0, ProgPowParameters::max_steps),
                                .math_steps = often_extreme(0, ProgPowParameters::max_steps),
                                .tag = tag,
                                .keccak = keccak,
                                .rounds = 16 * between(1, 4),
                                .add_selector = between(0, 10)});
        const LightDataset dataset = any_dataset();
        const Attempt attempt = any_attempt();
        const HashResult expected = plain::progpow(function.parameters(), dataset, attempt);
        SCOPED_TRACE(testing::Message() << "trial " << trial);
        Reads hint{};
        ASSERT_EQ(function.hash(dataset, attempt), expected);
        ASSERT_EQ(function.hash_with_hint(dataset, attempt, hint), expected);
        ASSERT_EQ(function.final_hash(attempt, expected.mix_hash), expected.final_hash);
    }
}

TEST_F(FastCode, HashesAsPlainProgPowDoesInEachVariantOfTheTable) {
    for (const HashFunction* function : hash_functions()) {
        if (const auto* variant = dynamic_cast<const ProgPow*>(function)) {
            const LightDataset dataset = any_dataset();
            const Attempt attempt = any_attempt();
            EXPECT_EQ(variant->hash(dataset, attempt),
                      plain::progpow(variant->parameters(), dataset, attempt))
                << variant->name();
        }
    }
}

TEST(ProgPowVariants, AreRefusedWithImpossibleParameters) {
    std::vector wrong(13, dynamic_cast<const ProgPow&>(Algorithm("meowpow").hash_function()).parameters());
    wrong[0].name = "";
    wrong[1].blocks_per_period = 0;
    wrong[2].registers = 1;
    wrong[3].registers = 33;
    wrong[4].table_steps = 33;
    wrong[5].math_steps = 33;
    wrong[6].tag = "MEOWCOINMEOWPO";
    wrong[7].tag = "MEOWCOINMEOWPOWS";
    wrong[8].keccak = KeccakForm::bare;
    wrong[9].rounds = 0;
    wrong[10].rounds = 40;
    wrong[11].rounds = 80;
    wrong[12].add_selector = 11;
    for (const ProgPowParameters& parameters : wrong) {
        EXPECT_THROW(ProgPow{parameters}, std::invalid_argument);
    }
}

}  // namespace
}  // namespace adit::algorithms
