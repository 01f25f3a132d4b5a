// Algorithm names, epochs, hex and targets.
#include "algorithms/algorithm.hpp"
#include "algorithms/epoch.hpp"
#include "algorithms/keccak.hpp"
#include "algorithms/target.hpp"
#include "algorithms/work.hpp"
#include "base/hash.hpp"

#include <gtest/gtest.h>
#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace adit::algorithms {
namespace {

using boost::multiprecision::cpp_int;

constexpr int trials = 300;

/// Its draws are the same on every run and every platform.
class Seeded : public testing::Test {
protected:
    Hash256 any_hash() {
        Hash256 hash{};
        std::ranges::generate(hash, [this] { return static_cast<std::uint8_t>(random()); });
        return hash;
    }

    std::mt19937_64 random{1};
};

cpp_int number_of(const Hash256& hash) {
    return cpp_int("0x" + to_hex(hash));
}

TEST(Algorithms, AreParsedFromTheirNamesInAnyCase) {
    for (const Row& row : table()) {
        const Algorithm algorithm(row);
        EXPECT_EQ(Algorithm::find(algorithm.name()), algorithm);
        EXPECT_EQ(algorithm.hash_function().name(), row.name.starts_with("etchash") ? "ethash" : row.name);
    }
    EXPECT_EQ(Algorithm::find("EtcHash-MORDOR"), Algorithm("etchash-mordor"));
    for (const char* name : {"", "eth", "ethash ", "etchash_mordor"}) {
        EXPECT_EQ(Algorithm::find(name), std::nullopt) << name;
    }
}

TEST(Algorithms, ShareAHashFunctionIfTheyShareItsName) {
    for (const Row& row : table()) {
        EXPECT_EQ(find_hash_function(row.hash_function->name()), row.hash_function.get()) << row.name;
        EXPECT_EQ(std::ranges::count(hash_functions(), row.hash_function.get()), 1) << row.name;
    }
    EXPECT_EQ(find_hash_function("etchash"), nullptr);
}

/// The rows whose datasets follow Ethash's series of seeds. families_test.cpp has the others.
std::vector<Row> seeded_rows() {
    std::vector<Row> rows = table();
    std::erase_if(rows, [](const Row& row) {
        return row.epochs.lasts_one_block || row.epochs.first_seed != Hash256{};
    });
    return rows;
}

using Epochs = Seeded;

TEST_F(Epochs, HalveAtTheForks) {
    EXPECT_EQ(epoch_of_block(Algorithm("etchash").epochs(), 11'699'999), (Epoch{389, 389}));
    EXPECT_EQ(epoch_of_block(Algorithm("etchash").epochs(), 11'700'000), (Epoch{195, 390}));
    EXPECT_EQ(epoch_of_block(Algorithm("etchash").epochs(), 11'759'999), (Epoch{195, 390}));
    EXPECT_EQ(epoch_of_block(Algorithm("etchash-mordor").epochs(), 2'519'999), (Epoch{83, 83}));
    EXPECT_EQ(epoch_of_block(Algorithm("etchash-mordor").epochs(), 2'520'000), (Epoch{42, 84}));
    EXPECT_EQ(epoch_of_block(Algorithm("ethash").epochs(), 11'700'000), (Epoch{390, 390}));
}

TEST_F(Epochs, StayAt650ForEverOnFiro) {
    const EpochRules& rules = Algorithm("firopow").epochs();
    const Epoch last = epoch_of_block(rules, 1'205'099).value();
    const Epoch fixed = epoch_of_block(rules, 1'205'100).value();
    EXPECT_EQ(last.number, 926U);
    EXPECT_EQ(next_epoch(rules, last), fixed);
    EXPECT_EQ(std::tuple(fixed.number, fixed.seed_count, dataset_bytes(fixed)),
              std::tuple(650U, 650U, 7'063'207'808U));
    EXPECT_EQ(epoch_of_block(rules, UINT64_MAX), fixed);
    EXPECT_EQ(next_epoch(rules, fixed), std::nullopt);
    EXPECT_EQ(first_block_beyond(rules, 1'442'000, dataset_bytes(fixed)), std::nullopt);
    EXPECT_EQ(first_block_beyond(rules, 1'442'000, dataset_bytes(fixed) - 1), 1'442'000U);
}

TEST_F(Epochs, HaveTheSizesOfFourTimesTheirNumberOnMeowcoin) {
    const EpochRules& rules = Algorithm("meowpow").epochs();
    EXPECT_EQ(dataset_bytes(epoch_of_block(rules, 824'999).value()), dataset_bytes({109}));
    const Epoch first = epoch_of_block(rules, 825'000).value();
    EXPECT_EQ(std::tuple(first.seed_count, light_cache_items(first), dataset_bytes(first)),
              std::tuple(110U, light_cache_items({440}), dataset_bytes({440})));
}

TEST_F(Epochs, FollowOneAnotherAsTheBlocksDo) {
    for (const Row& row : seeded_rows()) {
        const Algorithm algorithm(row);
        std::optional<Epoch> current = epoch_of_block(algorithm.epochs(), 0);
        for (std::uint64_t height = 0; current && next_epoch(row.epochs, *current);
             height += row.epochs.blocks_per_seed / 2) {
            if (const auto epoch = epoch_of_block(algorithm.epochs(), height); epoch != current) {
                ASSERT_EQ(next_epoch(algorithm.epochs(), *current), epoch)
                    << algorithm.name() << " at " << height;
                current = epoch;
            }
        }
        EXPECT_EQ(current.value().number, row.epochs.ends_fixed() ? row.epochs.fixed_epoch : max_epoch);
    }
}

TEST_F(Epochs, EndAtTheLimit) {
    EXPECT_EQ(epoch_of_block(Algorithm("ethash").epochs(), 61'439'999), (Epoch{max_epoch, max_epoch}));
    EXPECT_EQ(epoch_of_block(Algorithm("ethash").epochs(), 61'440'000), std::nullopt);
    EXPECT_EQ(epoch_of_block(Algorithm("etchash").epochs(), 122'879'999), (Epoch{max_epoch, 2 * max_epoch}));
    EXPECT_EQ(epoch_of_block(Algorithm("etchash").epochs(), 122'880'000), std::nullopt);
    for (const Row& row : table()) {
        const Algorithm algorithm(row);
        EXPECT_EQ(epoch_of_block(algorithm.epochs(), 60'000UL << 32).has_value(), row.epochs.ends_fixed());
        EXPECT_EQ(epoch_of_block(algorithm.epochs(), UINT64_MAX).has_value(), row.epochs.ends_fixed());
    }
}

TEST_F(Epochs, AreFoundByExactlyTheSeedsThatBlocksHave) {
    for (const Row& row : seeded_rows()) {
        const Algorithm algorithm(row);
        const std::uint64_t span = row.epochs.blocks_per_seed;
        Hash256 seed{};
        for (std::uint32_t count = 0; count <= 2 * max_epoch + 2; ++count, seed = keccak256(seed)) {
            const auto epoch = epoch_of_block(algorithm.epochs(), count * span + random() % span);
            ASSERT_EQ(epoch_of_seed(algorithm.epochs(), seed),
                      epoch && epoch->seed_count == count ? epoch : std::nullopt)
                << algorithm.name() << ", seed " << count;
        }
        EXPECT_EQ(epoch_of_seed(algorithm.epochs(), any_hash()), std::nullopt);
    }
}

TEST_F(Epochs, AreFoundByTheirOwnSeed) {
    for (const Row& row : seeded_rows()) {
        const Algorithm algorithm(row);
        for (int trial = 0; trial < 10; ++trial) {
            const Epoch epoch =
                epoch_of_block(algorithm.epochs(), random() % (2000 * row.epochs.blocks_per_seed)).value();
            EXPECT_EQ(epoch_of_seed(algorithm.epochs(), seed_of(epoch)), epoch);
        }
    }
}

TEST_F(Epochs, PassFourAndEightGiBWhereExpected) {
    EXPECT_LT(dataset_bytes({384}), 4UL << 30);
    EXPECT_GT(dataset_bytes({385}), 4UL << 30);
    EXPECT_LT(dataset_bytes({896}), 8UL << 30);
    EXPECT_GT(dataset_bytes({897}), 8UL << 30);
}

using Hex = Seeded;

TEST_F(Hex, IsWrittenBareAndInLowerCase) {
    EXPECT_EQ(to_hex(std::array<std::uint8_t, 3>{0x00, 0xab, 0x0f}), "00ab0f");
    EXPECT_EQ(nonce_to_hex(0x0123456789abcdef), "0123456789abcdef");
    EXPECT_EQ(nonce_to_hex(10), "000000000000000a");
}

TEST_F(Hex, IsReadBackInEitherCaseWithOrWithoutItsPrefix) {
    for (int trial = 0; trial < trials; ++trial) {
        const auto restyle = [&](const std::string& hex) {
            std::string styled = (random() % 2 == 0 ? "0x" : "") + hex;
            for (char& letter : styled) {
                letter = random() % 2 == 0 ? static_cast<char>(std::toupper(letter)) : letter;
            }
            return styled;
        };
        const Hash256 hash = any_hash();
        const std::uint64_t nonce = random();
        ASSERT_EQ(parse_hash(restyle(to_hex(hash))), hash);
        ASSERT_EQ(parse_hex_number(restyle(nonce_to_hex(nonce))), nonce);
    }
    EXPECT_EQ(parse_hex_number("f"), 15U);
}

TEST_F(Hex, IsRefusedWithAnyStrayByte) {
    for (int byte = 0; byte < 256; ++byte) {
        for (const std::size_t place : {0, 2, 3, 15}) {
            std::string hex(64, '1');
            hex[place] = static_cast<char>(byte);
            ASSERT_EQ(parse_hash(hex).has_value(), std::isxdigit(byte) != 0) << byte;
            ASSERT_EQ(parse_hex_number(hex.substr(0, 16)).has_value(), std::isxdigit(byte) != 0) << byte;
        }
    }
}

TEST_F(Hex, IsRefusedAtAWrongLength) {
    for (const char* hex : {"", "0x", "0x0x1", "00000000000000001"}) {
        EXPECT_EQ(parse_hex_number(hex), std::nullopt) << hex;
    }
    for (const std::size_t length : {0, 62, 63, 65, 66}) {
        EXPECT_EQ(parse_hash(std::string(length, '0')), std::nullopt) << length;
        EXPECT_EQ(parse_hash("0x" + std::string(length, '0')), std::nullopt) << length;
    }
}

using Targets = Seeded;

TEST_F(Targets, AreExactQuotients) {
    const cpp_int most = (cpp_int(1) << 256) - 1;
    for (int trial = 0; trial < trials; ++trial) {
        // The divisor is mantissa * 2^exponent.
        const std::uint64_t mantissa = (random() >> (11 + random() % 53)) + 1;
        const int exponent = static_cast<int>(random() % 400) - 120;
        const double divisor = std::ldexp(static_cast<double>(mantissa), exponent);
        const auto divided = [&](const cpp_int& dividend) {
            return std::min<cpp_int>(most, (dividend << 120) / (cpp_int(mantissa) << (exponent + 120)));
        };
        ASSERT_EQ(number_of(target_for_hashes(divisor)), divided(cpp_int(1) << 256)) << divisor;
        ASSERT_EQ(number_of(target_for_stratum_difficulty(divisor)), divided(cpp_int(0xffff) << 208))
            << divisor;
    }
}

TEST_F(Targets, SaturateAtBothEnds) {
    const std::string all_ones(64, 'f');
    EXPECT_EQ(to_hex(target_for_hashes(1)), all_ones);
    EXPECT_EQ(to_hex(target_for_hashes(std::numeric_limits<double>::denorm_min())), all_ones);
    EXPECT_EQ(number_of(target_for_hashes(0x1p256)), 1);
    EXPECT_EQ(target_for_hashes(std::numeric_limits<double>::max()), Hash256{});
    EXPECT_EQ(hashes_per_share(*parse_hash(all_ones)), 1);
    EXPECT_EQ(hashes_per_share({}), 0x1p256);
}

TEST_F(Targets, GiveBackTheirHashesPerShare) {
    for (int trial = 0; trial < trials; ++trial) {
        const auto hashes = static_cast<double>((random() >> (random() % 64)) | 1);
        ASSERT_NEAR(hashes_per_share(target_for_hashes(hashes)) / hashes, 1, 1e-12);
    }
}

TEST_F(Targets, AreComparedAsBigEndianNumbers) {
    for (int trial = 0; trial < trials; ++trial) {
        const Hash256 target = any_hash();
        Hash256 hash = any_hash();
        std::copy_n(target.begin(), random() % (target.size() + 1), hash.begin());
        ASSERT_EQ(meets(hash, target), number_of(hash) <= number_of(target));
        ASSERT_EQ(boundary_of(target), number_of(target) >> 192);
    }
}

TEST(Extranonces, LeaveTheLowBitsFree) {
    EXPECT_EQ(Extranonce{}.last_nonce(), UINT64_MAX);
    const Extranonce extranonce{.value = 0xabcUL << 52, .bits = 12};
    EXPECT_EQ(nonce_to_hex(extranonce.first_nonce()), "abc0000000000000");
    EXPECT_EQ(nonce_to_hex(extranonce.last_nonce()), "abcfffffffffffff");
}

TEST(Outlook, GivesHeightsThatTheChainsReallyHad) {
    using namespace std::chrono;
    // These were recorded on 2026-03-13, four months before the heights in the table.
    for (const auto& [name, index, block] : {std::tuple("ethash", 0U, 23'837'099U),
                                             {"ethash", 1U, 9'103'545U},
                                             {"etchash", 0U, 24'161'125U},
                                             {"kawpow", 0U, 4'277'480U},
                                             {"kawpow", 1U, 1'516'286U},
                                             {"kawpow", 2U, 1'995'263U},
                                             {"progpowz", 0U, 3'594'214U},
                                             {"firopow", 0U, 1'270'806U},
                                             {"meowpow", 0U, 1'830'803U},
                                             {"evrprogpow", 0U, 1'758'715U},
                                             {"meraki", 0U, 839'751U}}) {
        const Blockchain& chain = Algorithm(name).row().chains.at(index);
        EXPECT_LE(abs(chain.date_of(block) - sys_days(2026y / March / 13)), days(2)) << chain.coin;
        EXPECT_EQ(chain.date_of(chain.block_on(2030y / May / 5) + 1), sys_days(2030y / May / 5));
        EXPECT_EQ(chain.block_on(1970y / January / 1), 0U);
    }
}

TEST(Outlook, FindsTheFirstBlockWhoseDatasetIsTooLarge) {
    std::mt19937_64 random(1);
    for (const Row& row : seeded_rows()) {
        if (row.epochs.ends_fixed()) {
            continue;
        }
        const auto bytes_at = [&](std::uint64_t block) {
            return dataset_bytes(epoch_of_block(row.epochs, block).value());
        };
        for (int i = 0; i < 20; ++i) {
            const std::uint64_t block = (400 + random() % 400) * row.epochs.blocks_per_seed + random() % 1000;
            const std::uint64_t room = bytes_at(block) + (i == 0 ? 0 : random() % (1U << 30));
            const std::uint64_t beyond = first_block_beyond(row.epochs, block, room).value();
            EXPECT_GT(bytes_at(beyond), room);
            EXPECT_LE(bytes_at(beyond - 1), room);
            EXPECT_EQ(first_block_beyond(row.epochs, block, bytes_at(block) - 1), block);
        }
        EXPECT_EQ(first_block_beyond(row.epochs, 0, 80ULL << 30), std::nullopt);
    }
}

}  // namespace
}  // namespace adit::algorithms
