// FishHash and Autolykos2: their hashes, and the sizes of their datasets.
#include "algorithms/algorithm.hpp"
#include "algorithms/fishhash/blake3.hpp"
#include "algorithms/partial.hpp"
#include "algorithms/work.hpp"
#include "unit/algorithms/plain.hpp"

#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <algorithm>
#include <random>

namespace adit::algorithms {
namespace {

namespace plain = test::plain;

std::vector<std::uint8_t> any_bytes(std::size_t count, std::mt19937_64& random) {
    std::vector<std::uint8_t> bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
    return bytes;
}

Work any_work(const HashFunction& function, std::mt19937_64& random) {
    Work work;
    work.set_header(any_bytes(function.header_bytes(), random));
    return work;
}

TEST(Blake2b, AgreesWithOpenSslAtEveryLengthUpToPastTwoBlocks) {
    std::mt19937_64 random(1);
    for (std::size_t length = 0; length < 300; ++length) {
        const auto message = any_bytes(length, random);
        std::vector<std::uint8_t> expected(64);
        ASSERT_EQ(EVP_Digest(message.data(), length, expected.data(), nullptr, EVP_blake2b512(), nullptr), 1);
        ASSERT_EQ(plain::blake2b(message, 64), expected) << length;
    }
}

// FishHash's known answers cover messages of two and three blocks, and the longer output.
TEST(Blake3, GivesThePublishedHashOfNothing) {
    EXPECT_EQ(to_hex(blake3({})).substr(0, 64),
              "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262");
}

TEST(FishHash, HashesAsThePlainReferenceDoes) {
    const HashFunction& function = Algorithm("fishhash").hash_function();
    std::mt19937_64 random(1);
    const auto light_cache = plain::light_cache(37, {1});
    for (int shift = 0; shift < 31; shift += 6) {
        const LightDataset dataset{light_cache, std::uint32_t{INT32_MAX} >> shift, 16};
        const Work work = any_work(function, random);
        const std::array attempts{work.attempt(random()), work.attempt(0), work.attempt(UINT64_MAX)};
        const std::vector<HashResult> results = function.hash_many(dataset, attempts);
        for (std::size_t i = 0; i < attempts.size(); ++i) {
            ASSERT_EQ(results.at(i), plain::fishhash(dataset, attempts.at(i))) << dataset.pages;
            EXPECT_EQ(function.final_hash(attempts.at(i), results[i].mix_hash), results[i].final_hash);
        }
    }
}

TEST(FishHash, HasOneDatasetForEver) {
    const EpochRules& rules = Algorithm("fishhash").epochs();
    const Epoch epoch = epoch_of_block(rules, 0).value();
    EXPECT_EQ(epoch_of_block(rules, UINT64_MAX), epoch);
    EXPECT_EQ(next_epoch(rules, epoch), std::nullopt);
    EXPECT_EQ(light_cache_items(epoch), 1'179'641U);
    EXPECT_EQ(dataset_pages(epoch), 37'748'717U);
}

TEST(FishHash, KnowsAJobByItsHeaderWithoutTheNonce) {
    std::vector<std::uint8_t> bytes(180, 7);
    const auto work_of = [&] {
        Work work;
        work.set_long_header(bytes);
        return work;
    };
    const Work first = work_of();
    bytes[172] = bytes[179] = 8;
    EXPECT_EQ(work_of(), first);
    bytes[171] = 8;
    EXPECT_NE(work_of().header, first.header);
}

TEST(Autolykos, HashesAsThePlainReferenceDoes) {
    const HashFunction& function = Algorithm("autolykos2").hash_function();
    std::mt19937_64 random(1);
    for (int shift = 0; shift < 31; shift += 6) {
        const std::uint32_t elements = std::uint32_t{INT32_MAX} >> shift;
        const LightDataset table{{}, (elements + 3) / 4, 0,
                                 {}, elements,           static_cast<std::uint32_t>(random())};
        const Work work = any_work(function, random);
        const Attempt attempt = work.attempt(random());
        const TracedHash traced = function.trace(table, attempt);
        ASSERT_EQ(traced.result, plain::autolykos(elements, table.height, attempt)) << elements;
        EXPECT_EQ(function.final_hash(attempt, traced.result.mix_hash), traced.result.final_hash);
        EXPECT_LE(traced.pages_needed, table.pages);
    }
}

TEST(Autolykos, NeedsAHashStrictlyBelowTheTarget) {
    const HashFunction& function = Algorithm("autolykos2").hash_function();
    EXPECT_TRUE(function.meets({0, 4, 255}, {0, 5}));
    EXPECT_FALSE(function.meets({0, 5}, {0, 5}));
    EXPECT_TRUE(Algorithm("fishhash").hash_function().meets({0, 5}, {0, 5}));
}

TEST(Autolykos, HasATableForEachBlockThatGrowsAsErgosDoes) {
    const EpochRules& rules = Algorithm("autolykos2").epochs();
    const std::pair<std::uint32_t, std::uint32_t> sizes[] = {{0, 1U << 26},
                                                             {614'399, 1U << 26},
                                                             {614'400, 70'464'240},
                                                             {1'945'599, 238'614'390},
                                                             {1'945'600, 250'545'015},
                                                             {2'048'000, 276'225'810},
                                                             {4'198'400, 2'143'944'600},
                                                             {INT32_MAX - 1, 2'143'944'600}};
    for (const auto& [height, elements] : sizes) {
        const Epoch epoch = epoch_of_block(rules, height).value();
        const LightDataset table = light_dataset(epoch, {});
        EXPECT_EQ(std::tuple(table.height, table.elements, table.pages),
                  std::tuple(height, elements, (elements + 3) / 4));
        EXPECT_EQ(next_epoch(rules, epoch).value().number, height + 1);
    }
    EXPECT_EQ(epoch_of_block(rules, 1U << 31), std::nullopt);
    EXPECT_EQ(first_block_beyond(rules, 1'955'000, 7ULL << 30), 1'955'000U);
    EXPECT_EQ(first_block_beyond(rules, 1'955'000, 8ULL << 30), 2'048'000U);
    EXPECT_EQ(first_block_beyond(rules, 0, 64ULL << 30), std::nullopt);
}

TEST(PartialDatasets, MayLackLessTheMoreAHashReads) {
    const auto most = [](const char* name) { return most_skipped_fraction(Algorithm(name).hash_function()); };
    EXPECT_NEAR(most("fishhash"), 0.019, 0.001);
    EXPECT_NEAR(most("ethash"), 0.028, 0.001);
    EXPECT_GT(most("autolykos2"), 0.04);
    for (const HashFunction* function : hash_functions()) {
        EXPECT_EQ(function->rate_by_skipping(0), 1);
        EXPECT_NEAR(function->rate_by_skipping(most_skipped_fraction(*function)), least_kept_rate, 0.001);
    }
}

}  // namespace
}  // namespace adit::algorithms
