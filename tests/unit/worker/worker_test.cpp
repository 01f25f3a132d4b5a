#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "worker/batch_sizer.hpp"
#include "worker/channel.hpp"
#include "worker/command_queue.hpp"
#include "worker/plugin_library.hpp"
#include "worker/throttle.hpp"
#include "worker/tuner.hpp"

#include <gtest/gtest.h>

#include <sys/mman.h>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

namespace adit::worker {
namespace {

using namespace std::chrono_literals;

TEST(Channel, CarriesALightCacheThatNobodyCanWrite) {
    auto [supervisor, worker] = Channel::make_pair();
    const auto memory = os::SharedMemory::create(128, [](std::span<std::uint8_t> bytes) { bytes[127] = 42; });
    ASSERT_TRUE(supervisor.try_send(Prepare{7, "ethash", memory, 11, 256, {.items = {{3, {1, 2}}}}}));

    const auto received = std::get<Prepare>(worker.receive<Command>().value());
    EXPECT_EQ(received.algorithm, "ethash");
    EXPECT_EQ(received.known.items.at(0).value[1], 2);
    EXPECT_EQ(received.light_cache->bytes().size(), 128U);
    EXPECT_EQ(received.light_cache->bytes()[127], 42);
    EXPECT_EQ(mmap(nullptr, 128, PROT_WRITE, MAP_SHARED, received.light_cache->descriptor(), 0), MAP_FAILED);
}

TEST(Channel, NeverMakesTheSupervisorWait) {
    auto [supervisor, worker] = Channel::make_pair();
    std::uint64_t sent = 0;
    while (supervisor.try_send(Idle{sent})) {
        ++sent;
    }
    EXPECT_GT(sent, 0U);
    EXPECT_EQ(std::get<Idle>(worker.receive<Command>().value()).generation, 0U);
}

TEST(Channel, DeliversTheLastReportOfAWorkerThatLeftCommandsUnread) {
    auto [supervisor, worker] = Channel::make_pair();
    supervisor.try_send(Idle{1});
    Channel(std::move(worker)).send(Failure{ADIT_DEVICE_LOST, "fell off the bus"});
    EXPECT_EQ(std::get<Failure>(supervisor.receive<Report>().value()).text, "fell off the bus");
    EXPECT_FALSE(supervisor.receive<Report>());
    EXPECT_TRUE(supervisor.try_send(Idle{2}));
}

TEST(Packet, KeepsAMessageWholeAndRefusesEveryTruncation) {
    const os::Packet packet =
        encode(Report{PluginInfo{"cpu", "1", {"ethash"}, {}, {{.name = "simd", .choices = {"", "a"}}}}});
    EXPECT_EQ(std::get<PluginInfo>(decode<Report>(packet)).options.at(0).choices.at(1), "a");
    for (std::size_t size = 0; size < packet.bytes.size(); ++size) {
        EXPECT_THROW(decode<Report>({packet.bytes.substr(0, size)}), std::runtime_error) << size;
    }
}

TEST(CommandQueue, KeepsTheLatestOfEachKindInOrder) {
    CommandQueue queue;
    for (std::uint64_t i = 1; i <= 1000; ++i) {
        enqueue(queue, Search{.generation = 2 * i});
        enqueue(queue, Idle{2 * i + 1});
    }
    enqueue(queue, Search{.generation = 5000});
    ASSERT_EQ(queue.size(), 2U);
    EXPECT_EQ(std::get<Idle>(queue[0]).generation, 2001U);
    EXPECT_EQ(std::get<Search>(queue[1]).generation, 5000U);
}

// 63 blocks on 60 compute units take as long as 120 do.
TEST(BatchSizer, GivesWholeUnitsThatLastTheTimeAskedFor) {
    constexpr std::uint32_t unit = 60 * 256;
    BatchSizer sizer({.queue_depth = 2, .batch_unit = unit, .batch_microseconds = 4000});
    EXPECT_EQ(sizer.batch_nonces(0), unit);
    for (const std::uint64_t rate : {100'000'000U, 30'000'000U, 1000U}) {
        for (int i = 0; i < 300; ++i) {
            sizer.record(rate, 1s);
        }
        const std::uint64_t nonces = sizer.batch_nonces(0);
        EXPECT_EQ(nonces % unit, 0U);
        EXPECT_GE(nonces, rate / 250);
        EXPECT_LE(nonces, rate / 250 + unit);
        EXPECT_GE(sizer.lease_nonces(), std::max(rate - 1, 8 * nonces));
    }
}

TEST(BatchSizer, LeavesRoomForTheHitsOfAnEasyTarget) {
    BatchSizer sizer({.queue_depth = 1, .batch_unit = 100'000, .batch_microseconds = 4000});
    sizer.record(UINT32_MAX, 1ns);
    EXPECT_LE(sizer.batch_nonces(0), 1U << 31);
    EXPECT_EQ(sizer.batch_nonces(UINT64_MAX), ADIT_MAX_HITS / 4U);
    EXPECT_EQ(sizer.batch_nonces(UINT64_MAX >> 12), 200'000U);
}

/// Returns the sizer of a device that does 100 million hashes a second, and whose shortest batch is 400,000
/// of them.
BatchSizer sizer_with_longest(std::uint32_t microseconds) {
    BatchSizer sizer({.queue_depth = 2,
                      .batch_unit = 1000,
                      .batch_microseconds = 4000,
                      .longest_batch_microseconds = microseconds});
    sizer.record(100'000'000, 1s);
    return sizer;
}

TEST(BatchSizer, LetsSharesEndBatchesOnlyWhereTheDeviceCanAndTheyAreRare) {
    EXPECT_TRUE(sizer_with_longest(100'000).ends_at_shares(UINT64_MAX / 500'000));
    EXPECT_FALSE(sizer_with_longest(100'000).ends_at_shares(UINT64_MAX / 300'000));
    EXPECT_FALSE(sizer_with_longest(0).ends_at_shares(1));
}

TEST(BatchSizer, BoundsALongBatchByTimeBySharesAndByRoomForHits) {
    const auto nonces = [](std::uint32_t longest, std::uint64_t boundary, std::uint64_t share_boundary) {
        return static_cast<double>(sizer_with_longest(longest).long_batch_nonces(boundary, share_boundary));
    };
    EXPECT_NEAR(nonces(100'000, 1, 1), 10e6, 1000);
    EXPECT_NEAR(nonces(UINT32_MAX, 1, 1), 25e6, 1000);
    EXPECT_NEAR(nonces(100'000, UINT64_MAX / 3'000'000, UINT64_MAX / 3'000'000), 3e6, 1000);
    EXPECT_NEAR(nonces(100'000, UINT64_MAX / 20'000, 1), 64 * 20'000, 1000);
}

TEST(BatchSizer, SizesByTriedNoncesAndFindsHitsByFinishedOnes) {
    BatchSizer partial({.queue_depth = 2, .batch_unit = 1000, .batch_microseconds = 4000});
    partial.record(10'000'000, 1s, 90'000'000);
    const BatchSizer whole = sizer_with_longest(0);
    EXPECT_EQ(partial.batch_nonces(0), whole.batch_nonces(0));
    EXPECT_EQ(partial.lease_nonces(), whole.lease_nonces());
    EXPECT_NEAR(hit_chance(partial.boundary_for(50)) * 10e6, 50, 0.01);
    // At a benchmark's pace it does with fewer hits, since shorter batches would spoil the figure.
    EXPECT_GE(partial.batch_nonces(partial.boundary_for(5000)), whole.batch_nonces(0) - 1000);
}

/// A small dataset, and a device that holds its first pages and makes no mistake.
class PartialDataset {
public:
    static constexpr std::uint32_t pages = 10'007;

    PartialDataset(const algorithms::HashFunction& function, double held_fraction, std::uint8_t seed)
        : held_pages(static_cast<std::uint32_t>(held_fraction * pages)),
          request{
              .algorithm = std::string(function.name()),
              .light_cache = os::SharedMemory::create(
                  31 * sizeof(Hash512),
                  [&](std::span<std::uint8_t> bytes) { std::ranges::generate(bytes, std::mt19937(seed)); }),
              .pages = pages,
              .parents = 16,
              .known = {.items = {{0}, {2 * pages - 1}},
                        .header = {seed},
                        .nonces = {UINT32_MAX - 1, 4},
                        .long_header = LongHeader(function.header_bytes(), seed)},
              .elements = function.uses_light_cache() ? 0 : 4 * pages},
          function_(function),
          dataset_(request.light_dataset()) {}

    BatchResult search(NonceRange nonces, std::uint64_t boundary, bool abandons) const {
        BatchResult found;
        for (std::uint64_t nonce = nonces.first; nonce < nonces.first + nonces.count; ++nonce) {
            const auto [result, needed] =
                function_.trace(dataset_, {request.known.header, 0, nonce, request.known.long_header});
            const bool is_finished = !abandons || needed <= held_pages;
            ++(is_finished ? found.hashes : found.abandoned);
            if (is_finished && algorithms::boundary_of(result.final_hash) <= boundary) {
                std::ranges::copy(result.mix_hash, found.hits.emplace_back(adit_hit{nonce}).mix_hash);
            }
        }
        return found;
    }

    const std::uint32_t held_pages;
    const Prepare request;

private:
    const algorithms::HashFunction& function_;
    algorithms::LightDataset dataset_;
};

/// Returns the result with each of the mistakes that a kernel might make.
std::vector<BatchResult> with_mistakes(const BatchResult& right, const adit_hit& survivor) {
    const auto place = std::ranges::find(right.hits, survivor.nonce, &adit_hit::nonce) - right.hits.begin();
    std::vector<BatchResult> wrong(5, right);
    wrong[0].hits.back().mix_hash[0] ^= 1;
    wrong[1].hits.erase(wrong[1].hits.begin() + place);
    wrong[1].hashes -= 1;
    wrong[1].abandoned += 1;
    wrong[2].hits.push_back(right.hits.back());
    wrong[3].hits.push_back({UINT64_MAX});
    wrong[4].abandoned += 1;
    return wrong;
}

TEST(PartialCheck, AlwaysHasBothKindsOfHashAndTellsRightFromWrong) {
    std::uint8_t seed = 0;
    for (const algorithms::HashFunction* function : algorithms::hash_functions()) {
        for (const double held_fraction : {0.999, 0.99, 0.99, 0.98, 0.965}) {
            SCOPED_TRACE(testing::Message() << function->name() << " with " << held_fraction);
            const PartialDataset data(*function, held_fraction, ++seed);
            const PartialCheck check(data.request, data.held_pages);
            EXPECT_EQ(std::ranges::max(check.items(), {}, &KnownItem::index).index, 2 * data.held_pages - 1);

            const BatchResult skipping = data.search(check.nonces(), check.boundary(), true);
            ASSERT_GE(skipping.hits.size(), 4U);
            EXPECT_GE(skipping.abandoned, 1U);
            for (const BatchResult& right :
                 {skipping, data.search(check.nonces(), check.boundary(), false)}) {
                EXPECT_TRUE(check.accepts(right));
                for (const BatchResult& wrong : with_mistakes(right, skipping.hits.front())) {
                    EXPECT_FALSE(check.accepts(wrong));
                }
            }
            if (skipping.abandoned > 1) {
                EXPECT_FALSE(check.accepts({check.nonces().count, 0, skipping.hits})) << "it counts them all";
            }
        }
    }
}

TEST(PartialCheck, NeedsFinishedHashesEvenWhereNoneAvoidsTheMissingPages) {
    const PartialDataset data(*algorithms::hash_functions().front(), 0.8, 1);
    const PartialCheck check(data.request, data.held_pages);
    EXPECT_LT(check.nonces().count, 10U);
    EXPECT_TRUE(check.accepts(data.search(check.nonces(), check.boundary(), false)));
    EXPECT_FALSE(check.accepts(data.search(check.nonces(), check.boundary(), true)));
}

TEST(PartialCheck, LetsVariantsDifferOnlyInWhatTheyAbandon) {
    constexpr std::uint64_t boundary = UINT64_MAX / 2;
    const PartialDataset data(*algorithms::hash_functions().front(), 0.99, 1);
    PartialCheck check(data.request, data.held_pages);
    const BatchResult skipping = data.search({0, 64}, boundary, true);
    const BatchResult fetching = data.search({0, 64}, boundary, false);
    ASSERT_GT(fetching.hits.size(), skipping.hits.size());
    for (const BatchResult& first : {skipping, fetching}) {
        for (const BatchResult& right : {skipping, fetching}) {
            EXPECT_TRUE(check.agree(first, right, boundary));
            for (const BatchResult& wrong : with_mistakes(right, skipping.hits.front())) {
                EXPECT_FALSE(check.agree(first, wrong, boundary));
            }
        }
    }
    for (std::size_t hit = 0; hit < fetching.hits.size(); ++hit) {
        BatchResult wrong = fetching;
        wrong.hits[hit].mix_hash[31] ^= 1;
        EXPECT_FALSE(check.agree(skipping, wrong, boundary));
    }
}

struct Candidate {
    double hashrate;
    double watts;
};

/// Returns the best variant, and how many trials it took.
std::pair<std::uint32_t, int> run_trials(const std::vector<Candidate>& candidates) {
    std::vector<std::uint32_t> numbers(candidates.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    VariantTrials plan(numbers);
    int trials = 0;
    for (; !plan.is_over(); ++trials) {
        const Candidate& candidate = candidates.at(plan.variant());
        plan.record(candidate.hashrate, candidate.watts);
    }
    return {plan.variant(), trials};
}

TEST(VariantTrials, ChooseTheFastestAndRunLongTrialsOnlyWhenItIsClose) {
    EXPECT_EQ(run_trials({{100, 1}}), std::pair(0U, 0));
    EXPECT_EQ(run_trials({{100, 1}, {110, 9}, {50, 1}}), std::pair(1U, 6));
    EXPECT_EQ(run_trials({{100, 1}, {50, 1}, {100.5, 9}}), std::pair(2U, 8));
}

TEST(VariantTrials, AreNotDecidedByOneStall) {
    VariantTrials plan({0, 1});
    for (const double hashrate : {100, 10, 100, 110}) {
        plan.record(hashrate, NAN);
    }
    EXPECT_TRUE(plan.is_over());
    EXPECT_EQ(plan.variant(), 1U);
}

TEST(VariantTrials, ChooseTheLeastPowerAmongEqualSpeeds) {
    EXPECT_EQ(run_trials({{100, 300}, {99.95, 280}, {99.5, 200}}).first, 1U);
    EXPECT_EQ(run_trials({{100, 300}, {100, 300}, {100, 300}, {100, 300}, {99.95, 280}}).first, 4U);
}

TEST(VariantTrials, ChooseTheFirstOfEquals) {
    EXPECT_EQ(run_trials({{99.95, 650}, {100, 643}}).first, 0U);
    EXPECT_EQ(run_trials({{99.5, NAN}, {99.95, NAN}, {100, NAN}}).first, 1U);
}

/// Returns why a complete table of this minor is refused, or an empty text.
std::string refusal_of_minor(std::uint16_t minor) {
    adit_plugin table{};
    // Every pointer is set, and only the name is followed.
    std::memset(&table, 1, sizeof table);
    table.abi_major = ADIT_ABI_MAJOR;
    table.abi_minor = minor;
    table.name = "made-up";
    try {
        checked_table(&table);
        return {};
    } catch (const sdk::Error& refusal) {
        return refusal.what();
    }
}

TEST(PluginLibrary, TakesAbiOnePointTwoAndLaterMinors) {
    EXPECT_EQ(refusal_of_minor(0), "it was built for plugin ABI 1.0, and this Adit needs ABI 1.2 or later");
    EXPECT_EQ(refusal_of_minor(1), "it was built for plugin ABI 1.1, and this Adit needs ABI 1.2 or later");
    EXPECT_EQ(refusal_of_minor(2), "");
    EXPECT_EQ(refusal_of_minor(9), "");
}

TEST(Throttle, KeepsItsShareOfTheTimeThoughTheHostWakesItLate) {
    for (const int percent : {5, 50, 75, 100}) {
        Throttle throttle;
        throttle.set_percent(percent);
        Time now;
        constexpr std::chrono::duration<double> batches = 1000 * 4ms;
        for (int batch = 0; batch < 1000; ++batch) {
            now += 4ms;
            if (throttle.note_work(now - 4ms, now)) {
                now += throttle.begin_rest(now) + 2ms;
            }
        }
        EXPECT_NEAR(100 * batches / now.time_since_epoch(), percent, 0.5);
    }
}

}  // namespace
}  // namespace adit::worker
