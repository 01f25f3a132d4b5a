// The fast verifier against the plain references, and both against the hashes of real chains.
#include "unit/algorithms/plain.hpp"

#include "algorithms/epoch.hpp"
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
constexpr ProgPowParameters meowpow{"meowpow", 6, 16, 6, 9, "MEOWCOINMEOWPOW"};
constexpr ProgPowParameters evrprogpow{"evrprogpow", 3, 32, 11, 18, "EVRMORE-PROGPOW"};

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
        const std::string tag = any(std::string(ProgPowParameters::tag_length, ' '));
        const ProgPow function({.name = "random",
                                .blocks_per_period = often_extreme(1, 100),
                                .registers = often_extreme(2, ProgPowParameters::max_registers),
                                .table_steps = often_extreme(0, ProgPowParameters::max_steps),
                                .math_steps = often_extreme(0, ProgPowParameters::max_steps),
                                .tag = tag});
        const LightDataset dataset = any_dataset();
        const Attempt attempt = any_attempt();
        const HashResult expected = plain::progpow(function.parameters(), dataset, attempt);
        SCOPED_TRACE(testing::Message() << "trial " << trial);
        Reads hint{};
        ASSERT_EQ(function.hash(dataset, attempt), expected);
        ASSERT_EQ(function.hash_with_hint(dataset, attempt, hint), expected);
        ASSERT_EQ(function.final_hash(attempt.header, attempt.nonce, expected.mix_hash), expected.final_hash);
    }
}

void expect_final_hash(const ProgPowParameters& parameters, const EpochRules& rules, const Attempt& attempt,
                       const char* expected) {
    const Epoch epoch = epoch_of_block(rules, attempt.height).value();
    std::vector<Hash512> light_cache(light_cache_items(epoch));
    build_light_cache(light_cache, seed_of(epoch));
    const LightDataset dataset{light_cache, dataset_pages(epoch), epoch.parents};
    EXPECT_EQ(to_hex(ProgPow(parameters).hash(dataset, attempt).final_hash), expected);
    EXPECT_EQ(to_hex(plain::progpow(parameters, dataset, attempt).final_hash), expected);
}

// Adit does not mine these two coins. The expected hashes are from their own nodes' code.
TEST(ProgPowVariants, MatchMeowcoin) {
    expect_final_hash(meowpow, {.blocks_per_seed = 7500, .parents = 512},
                      {parse_hash("d0a91475835c087730976137d31afeda8f46476ac3c3e3e9a222e340293ac36d").value(),
                       824'999, 0x5392cfdff3fb767d},
                      "bd0a140938305982825e18e5a017da6131358aabc97a76a7049c00e95c13206b");
}

TEST(ProgPowVariants, MatchEvrmore) {
    expect_final_hash(evrprogpow,
                      {.blocks_per_seed = 12'000, .parents = 512, .growth = {.first_pages = 3 * 8'388'608}},
                      {parse_hash("93834ed36b81db91538b1eba58bd7c0158a5a01c9a3e6d683394b0c736d1fc36").value(),
                       12'000, 0x1406f48fb3da2b6c},
                      "06130aaafbbf045f9c308b04fff91a21926130c255c08f972236aa43f399370f");
}

TEST(ProgPowVariants, AreRefusedWithImpossibleParameters) {
    std::vector<ProgPowParameters> wrong(8, meowpow);
    wrong[0].name = "";
    wrong[1].blocks_per_period = 0;
    wrong[2].registers = 1;
    wrong[3].registers = 33;
    wrong[4].table_steps = 33;
    wrong[5].math_steps = 33;
    wrong[6].tag = "MEOWCOINMEOWPO";
    wrong[7].tag = "MEOWCOINMEOWPOWS";
    for (const ProgPowParameters& parameters : wrong) {
        EXPECT_THROW(ProgPow{parameters}, std::invalid_argument);
    }
}

}  // namespace
}  // namespace adit::algorithms
