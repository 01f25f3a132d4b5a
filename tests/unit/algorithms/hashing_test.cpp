#include "algorithms/algorithm.hpp"
#include "algorithms/keccak.hpp"
#include "algorithms/progpow/program.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "unit/algorithms/vectors.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace adit::algorithms {
namespace {

using test::EpochVector;
using test::HashVector;

/// Light caches up to this epoch's take a fraction of a second. Later ones are left to the Full suites.
constexpr std::uint32_t last_quick_epoch = 2;

bool is_quick(const Epoch& epoch) {
    return epoch.lasts_one_block || light_cache_items(epoch) <= light_cache_items({last_quick_epoch});
}

bool is_slow(const Epoch& epoch) {
    return !is_quick(epoch);
}

bool is_huge(const Epoch& epoch) {
    return light_cache_items(epoch) * sizeof(Hash512) > 130U << 20;
}

using EpochFilter = bool (*)(const Epoch&);

std::vector<Hash512> light_cache_of(const Epoch& epoch) {
    std::vector<Hash512> items(light_cache_items(epoch));
    EXPECT_TRUE(items.empty() || build_light_cache(items, seed_of(epoch)));
    return items;
}

void expect_hash(const LightDataset& dataset, const Epoch& epoch, const HashVector& vector) {
    SCOPED_TRACE(testing::Message() << vector.algorithm.name() << " block " << vector.block);
    const HashResult result = vector.algorithm.hash_function().hash(dataset, vector.attempt());
    EXPECT_EQ(to_hex(result.mix_hash), to_hex(vector.result.mix_hash));
    EXPECT_EQ(to_hex(result.final_hash), to_hex(vector.result.final_hash));
    EXPECT_EQ(epoch.number, vector.epoch_number.value_or(epoch.number));
    EXPECT_TRUE(!vector.target || meets(result.final_hash, *vector.target));
}

void expect_hashes(const std::vector<HashVector>& vectors, EpochFilter wanted) {
    std::map<Epoch, std::vector<HashVector>> by_epoch;
    for (const HashVector& vector : vectors) {
        if (const Epoch epoch = epoch_of_block(vector.algorithm.epochs(), vector.block).value();
            wanted(epoch)) {
            by_epoch[epoch].push_back(vector);
        }
    }
    ASSERT_FALSE(by_epoch.empty());
    for (const auto& [epoch, its_vectors] : by_epoch) {
        const std::vector<Hash512> light_cache = light_cache_of(epoch);
        for (const HashVector& vector : its_vectors) {
            expect_hash(light_dataset(epoch, light_cache), epoch, vector);
        }
    }
}

void expect_epoch_data(EpochFilter wanted) {
    std::vector<EpochVector> vectors = test::public_epochs();
    std::erase_if(vectors, [&](const EpochVector& vector) {
        return !vector.light_cache_keccak256 || !wanted(vector.epoch);
    });
    ASSERT_FALSE(vectors.empty());
    for (const EpochVector& vector : vectors) {
        const Epoch& epoch = vector.epoch;
        SCOPED_TRACE(testing::Message() << "epoch " << epoch.number << ", seed count " << epoch.seed_count);
        const std::vector<Hash512> light_cache = light_cache_of(epoch);
        EXPECT_EQ(keccak256({light_cache.front().data(), std::span(light_cache).size_bytes()}),
                  vector.light_cache_keccak256);
        for (const auto& [index, hex] : vector.items_in_hex) {
            EXPECT_EQ(to_hex(dataset_item({light_cache, dataset_pages(epoch), epoch.parents}, index)), hex);
        }
    }
}

TEST(Keccak, HasTheOriginalPadding) {
    EXPECT_EQ(to_hex(keccak256({})), "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
    EXPECT_EQ(to_hex(keccak512({})),
              "0eab42de4c3ceb9235fc91acffe746b29c29a8c366b7c60e4e67c466f36a4304"
              "c00fa9caf9d87976ba469bcbe06713b435f091ef2769fb160cdab33d3670680e");
}

// The expected hash is from the Keccak of chfast/ethash.
TEST(Keccak, AbsorbsMessagesOfEveryLengthUpToPastTwoBlocks) {
    std::vector<std::uint8_t> message;
    std::vector<std::uint8_t> hashes;
    for (int length = 0; length < 300; ++length) {
        std::ranges::copy(keccak256(message), std::back_inserter(hashes));
        std::ranges::copy(keccak512(message), std::back_inserter(hashes));
        message.push_back(static_cast<std::uint8_t>(length));
    }
    EXPECT_EQ(to_hex(keccak256(hashes)), "69de088ebbad7f8504eee8a8614f6d5fe56f5d187efce8c53c092282c9dc2dd4");
}

TEST(LightCache, StopsWhenAsked) {
    std::vector<Hash512> items(1000);
    const std::stop_source source;
    source.request_stop();
    EXPECT_FALSE(build_light_cache(items, {}, source.get_token()));
    EXPECT_EQ(items.back(), Hash512{});
}

TEST(LightCache, OfOneItemIsItsOwnNeighbourAndPartner) {
    std::vector<Hash512> items(1);
    ASSERT_TRUE(build_light_cache(items, {7}));
    EXPECT_EQ(items[0], keccak512(Hash512{}));
}

TEST(Kiss99, DrawsThePublishedSequence) {
    Kiss99 draw(362436069, 521288629, 123456789, 380116160);
    for (const std::uint32_t expected : {769445856U, 742012328U, 2121196314U, 2805620942U}) {
        EXPECT_EQ(draw(), expected);
    }
}

class TinyDataset : public testing::Test {
protected:
    TinyDataset() { build_light_cache(light_cache, {}); }

    std::vector<Hash512> light_cache{13};
    LightDataset dataset{light_cache, 331, 16};
};

TEST_F(TinyDataset, HashesManyAttemptsAsItHashesEachAlone) {
    std::vector<Attempt> attempts;
    for (std::uint8_t i = 0; i <= 2 * attempts_at_once; ++i) {
        attempts.push_back({.header = {i}, .height = i, .nonce = UINT64_MAX / (i + 1U)});
    }
    for (const Algorithm algorithm : {Algorithm("ethash"), Algorithm("kawpow")}) {
        const std::vector<HashResult> results = algorithm.hash_function().hash_many(dataset, attempts);
        ASSERT_EQ(results.size(), attempts.size());
        for (std::size_t i = 0; i < attempts.size(); ++i) {
            EXPECT_EQ(results[i], algorithm.hash_function().hash(
                                      dataset, {attempts[i].header, attempts[i].height, attempts[i].nonce}));
        }
        EXPECT_TRUE(algorithm.hash_function().hash_many(dataset, {}).empty());
    }
}

TEST_F(TinyDataset, HashesTheSameWhateverTheHintAndCorrectsIt) {
    const Attempt attempt{.header = {1}, .height = 9, .nonce = 77};
    for (const Algorithm algorithm : {Algorithm("ethash"), Algorithm("kawpow")}) {
        const HashResult truth =
            algorithm.hash_function().hash(dataset, {attempt.header, attempt.height, attempt.nonce});
        Reads right{};
        EXPECT_EQ(algorithm.hash_function().hash_with_hint(dataset, attempt, right), truth);
        for (std::size_t round = 0; round < right.size(); ++round) {
            for (const std::uint32_t read : {right[round], right[round] + 1, UINT32_MAX}) {
                Reads hint = right;
                hint[round] = read;
                EXPECT_EQ(algorithm.hash_function().hash_with_hint(dataset, attempt, hint), truth);
                EXPECT_EQ(hint, right);
            }
        }
    }
}

TEST_F(TinyDataset, HashesTheSameWithItsTableKept) {
    const std::vector<Hash512> table = Algorithm("kawpow").hash_function().table_of(dataset);
    EXPECT_EQ(std::span(table).size_bytes(), 16U * 1024);
    LightDataset with_table = dataset;
    with_table.first_items = table;
    EXPECT_EQ(Algorithm("kawpow").hash_function().hash(with_table, {{9}, 5, 7}),
              Algorithm("kawpow").hash_function().hash(dataset, {{9}, 5, 7}));
    EXPECT_TRUE(Algorithm("etchash").hash_function().table_of(dataset).empty());
}

TEST_F(TinyDataset, HashesAlikeAtExactlyTheHeightsThatShareAProgram) {
    for (const Row& row : table()) {
        if (row.epochs.lasts_one_block) {
            continue;
        }
        const Algorithm algorithm(row);
        for (const std::uint64_t height : {1UL, 2UL, 3UL, 3UL << 32}) {
            EXPECT_EQ(algorithm.hash_function().hash(dataset, {{}, height, 0}) ==
                          algorithm.hash_function().hash(dataset, {{}, 0, 0}),
                      algorithm.hash_function().program_of(height) == algorithm.hash_function().program_of(0))
                << algorithm.name() << " at " << height;
        }
    }
}

TEST(KnownAnswers, MatchAtEarlyEpochs) {
    expect_hashes(test::known_answers(), is_quick);
}

TEST(KnownAnswers, FollowFromTheirMixHashes) {
    for (const HashVector& vector : test::known_answers()) {
        EXPECT_EQ(vector.algorithm.hash_function().final_hash(vector.attempt(), vector.result.mix_hash),
                  vector.result.final_hash);
    }
}

TEST(KnownAnswers, MatchAtLaterEpochsAndAcrossTheForks) {
    expect_hashes(test::known_answers(),
                  [](const Epoch& epoch) { return is_slow(epoch) && !is_huge(epoch); });
}

TEST(FullKnownAnswers, MatchAtTheLargestLightCaches) {
    expect_hashes(test::known_answers(), is_huge);
}

class PublicVectors : public testing::Test {
protected:
    void SetUp() override {
        if (!test::have_public_vectors()) {
            GTEST_SKIP() << "ADIT_VECTORS is not set";
        }
    }
};

TEST_F(PublicVectors, MatchInEverySeedAndSize) {
    const std::vector<EpochVector> vectors = test::public_epochs();
    ASSERT_FALSE(vectors.empty());
    for (const EpochVector& vector : vectors) {
        EXPECT_EQ(seed_of(vector.epoch), vector.seed);
        EXPECT_EQ(light_cache_items(vector.epoch) * sizeof(Hash512), vector.light_cache_bytes);
        EXPECT_EQ(dataset_bytes(vector.epoch), vector.dataset_bytes);
    }
}

TEST_F(PublicVectors, MatchInTheHashesOfEarlyEpochs) {
    expect_hashes(test::public_hashes(), is_quick);
}

TEST_F(PublicVectors, MatchInTheDataOfEarlyEpochs) {
    expect_epoch_data(is_quick);
}

using FullPublicVectors = PublicVectors;

TEST_F(FullPublicVectors, MatchInTheHashesOfLaterEpochs) {
    expect_hashes(test::public_hashes(), is_slow);
}

TEST_F(FullPublicVectors, MatchInTheDataOfLaterEpochs) {
    expect_epoch_data(is_slow);
}

TEST_F(FullPublicVectors, MatchInThePublishedLightCacheFiles) {
    const std::vector<test::PublishedFiles> published = test::published_files();
    ASSERT_FALSE(published.empty());
    for (const test::PublishedFiles& files : published) {
        const std::vector<Hash512> light_cache = light_cache_of(files.epoch);
        std::span<const Hash512> rest = light_cache;
        EXPECT_EQ(test::file_sha256(files, [&] { return std::exchange(rest, {}); }),
                  files.light_cache_sha256);
    }
}

}  // namespace
}  // namespace adit::algorithms
