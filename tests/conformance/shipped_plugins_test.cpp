// What Adit's own plugins owe beyond `adit plugin check`: their options, their care with calls that no host
// should make, and datasets of gigabytes. A CPU device skips what it cannot build in time.
#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "conformance/shipped.hpp"
#include "unit/algorithms/vectors.hpp"

#include <ranges>

namespace adit::check {
namespace {

using namespace std::chrono_literals;
using algorithms::HashFunction;

const HashFunction* const kawpow = algorithms::find_hash_function("kawpow");

constexpr std::uint32_t pages_per_gib = (1U << 30) / (2 * ADIT_ITEM_BYTES);

std::vector<std::string> plugin_names() {
    constexpr std::string_view prefix = "adit-";
    std::vector<std::string> names;
    std::error_code no_folder;  // GoogleTest itself fails a suite that has no parameter.
    for (const auto& entry : std::filesystem::directory_iterator(plugin_folder(), no_folder)) {
        const std::string stem = entry.path().stem();
        if (entry.path().extension() == ".so" && stem.starts_with(prefix)) {
            names.push_back(stem.substr(prefix.size()));
        }
    }
    std::ranges::sort(names);
    return names;
}

class Shipped : public testing::TestWithParam<std::string> {
protected:
    static void run(void (*body)(Session&)) { on_first_device(GetParam(), body); }
};
class FullShipped : public Shipped {};

constexpr auto plugin_name = [](const auto& plugin) { return plugin.param; };
INSTANTIATE_TEST_SUITE_P(, Shipped, testing::ValuesIn(plugin_names()), plugin_name);
INSTANTIATE_TEST_SUITE_P(, FullShipped, testing::ValuesIn(plugin_names()), plugin_name);

const adit_option_info* find_option(const Session& session, std::string_view name) {
    const adit_option_info* const* option = session.plugin.options;
    while (*option != nullptr && (*option)->name != name) {
        ++option;
    }
    return *option;
}

const adit_option_info& option_of(const Session& session, const std::string& name) {
    const adit_option_info* const option = find_option(session, name);
    if (option == nullptr) {
        throw Skipped{"the plugin has no option " + name};
    }
    return *option;
}

// Users pass these names to --case and --skip, so none may change.
TEST(Cases, ThatTheTableGivesKeepTheirNames) {
    std::vector<std::string> names;
    for (const Case& tested : all_cases()) {
        names.emplace_back(tested.name);
    }
    for (const char* name :
         {"known.ethash_tiny", "known.ethash", "known.kawpow", "kawpow.periods", "kawpow.heights",
          "kawpow.sizes", "kawpow.hits", "kawpow.cancel", "kawpow.beside_ethash"}) {
        EXPECT_EQ(std::ranges::count(names, name), 1) << name;
    }
}

TEST(Cases, OfALaterVariantRunOnRequestApartFromOne) {
    std::vector<std::string> by_default;
    std::vector<std::string> on_request;
    for (const Case& tested : all_cases()) {
        if (std::string_view(tested.name).find("meraki") != std::string_view::npos) {
            (tested.is_on_request ? on_request : by_default).emplace_back(tested.name);
        }
    }
    EXPECT_EQ(by_default, std::vector<std::string>{"meraki.one_period"});
    for (const char* name : {"known.meraki", "meraki.twenty_periods", "meraki.today", "partial.meraki"}) {
        EXPECT_EQ(std::ranges::count(on_request, name), 1) << name;
    }
}

TEST_P(Shipped, ClaimsEveryHashFunctionOfTheTable) {
    run([](Session& session) { EXPECT_EQ(session.claimed_functions(), algorithms::hash_functions()); });
}

TEST_P(Shipped, GivesTheSameResultsInAnyNumberOfChunks) {
    run([](Session& session) {
        const char* const option = option_of(session, "dataset_chunks").name;
        for (const char* chunks : {"1", "2", "3", "4"}) {
            session.open({{option, chunks}});
            for (const std::uint32_t pages : {1, 5, 256, 1031}) {
                session.expect_device_works({.pages = pages});
            }
        }
    });
}

TEST_P(Shipped, GivesTheSameKawPowResultsInASplitDataset) {
    run([](Session& session) {
        session.open({{option_of(session, "dataset_chunks").name, "3"}});
        // In the first, the table spans chunks. In the second, an even split would cut a row in two.
        for (const std::uint32_t pages : {131, 1029}) {
            session.expect_device_works({.pages = pages, .function = kawpow});
        }
    });
}

TEST_P(Shipped, GivesTheSameResultsWithEveryInstructionSet) {
    run([](Session& session) {
        std::string absent;
        for (const char* const* choice = option_of(session, "simd").choices; *choice != nullptr; ++choice) {
            const adit_status status = session.try_open({{"simd", *choice}});
            if (status == ADIT_UNSUPPORTED) {
                absent += std::string(" ") + *choice;
                continue;
            }
            session.compare_status(ADIT_OK, "open", status);
            for (const HashFunction* function : algorithms::hash_functions()) {
                session.expect_device_works({.pages = 1031, .parents = 256, .function = function});
                Dataset& unfinished = session.prepare(
                    {.pages = function->uses_light_cache() ? 1U << 20 : 100'000, .function = function},
                    [](auto done, auto total) { return done <= total / 100; });
                session.compare_status(ADIT_OK, "prepare", unfinished.status);
                session.wait_until_built(unfinished);
                session.expect_search(unfinished, batch_of(unfinished, 0, 70));
            }
        }
        if (!absent.empty()) {
            throw Skipped{"the rest were checked, but this processor cannot run:" + absent};
        }
    });
}

TEST_P(Shipped, HintsAtWhatItsFirstHitsRead) {
    run([](Session& session) {
        if (find_option(session, "dataset_chunks") == nullptr) {
            throw Skipped{"only the GPU kernels give hints"};
        }
        const Dataset& dataset = session.build();
        const adit_batch batch = batch_of(dataset, 0, 200);
        const Outcome outcome = session.search(batch);
        expect_complete(dataset, batch, outcome);
        EXPECT_EQ(outcome.hints.size(), ADIT_MAX_HINTS - 1);
    });
}

TEST_P(Shipped, EndsALongBatchAtItsFirstShare) {
    run([](Session& session) {
        session.open({{option_of(session, "longest_batch_ms").name, "100"}});
        EXPECT_EQ(session.limits.longest_batch_microseconds, 100'000U);
        for (const HashFunction* function : algorithms::hash_functions()) {
            if (!is_later_variant(function)) {
                session.expect_share_ends_batch(session.build({.function = function}));
            }
        }
    });
}

TEST_P(Shipped, HintsAtAShareThatComesAfterManyHits) {
    run([](Session& session) {
        session.open({{option_of(session, "longest_batch_ms").name, "100"}});
        const Dataset& dataset = session.build();
        adit_batch batch = batch_of(dataset, 0, 200);
        const auto top = [&](std::uint64_t nonce) {
            return algorithms::boundary_of(dataset.reference.hash(batch, nonce).final_hash);
        };
        const std::uint64_t share = std::ranges::min(std::views::iota(0U, batch.count), {}, top);
        ASSERT_GE(share, ADIT_MAX_HINTS);
        batch.share_boundary = top(share);
        const Outcome outcome = session.search(batch);
        const auto hint = std::ranges::find(outcome.hints, share, &adit_hint::nonce);
        ASSERT_NE(hint, outcome.hints.end());
        EXPECT_EQ(std::to_array(hint->reads), dataset.reference.reads(batch, share));
    });
}

TEST_P(Shipped, RefusesCallsThatNoHostShouldMake) {
    run([](Session& session) {
        const Dataset& dataset = session.build();
        const std::uint32_t end = dataset.reference.item_count();
        std::array<std::uint8_t, 2 * ADIT_ITEM_BYTES> buffer{};
        for (const std::uint32_t first : {end - 1, end, UINT32_MAX}) {
            session.expect_status(ADIT_INVALID_ARGUMENT, "read_items", session.plugin.read_items,
                                  session.device, dataset.handle, first, 2U, buffer.data());
        }
        session.expect_items(dataset, end - 2, 2);

        Dataset& unknown = session.plan({});
        adit_dataset_spec spec = unknown.spec();
        spec.algorithm = "no-such-hash";
        unknown.status = session.plugin.prepare(session.device, &spec, &unknown.handle, &session.message);
        EXPECT_EQ(unknown.status, ADIT_UNSUPPORTED);

        const Shape smaller_than_its_table{.pages = 127, .function = kawpow};
        EXPECT_EQ(session.prepare(smaller_than_its_table).status, ADIT_INVALID_ARGUMENT);

        double rate = 0;
        session.expect_status(ADIT_INVALID_ARGUMENT, "random_reads",
                              session.extension<adit_probe_extension>(ADIT_EXTENSION_PROBE).random_reads,
                              session.device, 1U << 24, 100U, &rate);
    });
}

// The command also takes a plugin that holds no dataset.
TEST_P(Shipped, RefusesADatasetLargerThanItsMemory) {
    run([](Session& session) {
        if (session.info.memory_bytes / (2 * ADIT_ITEM_BYTES) >= INT32_MAX) {
            throw Skipped{"the largest dataset fits this device"};
        }
        EXPECT_EQ(session.prepare({.pages = INT32_MAX}).status, ADIT_OUT_OF_MEMORY);
    });
}

TEST_P(FullShipped, AgreesWithTheReferenceOnFiftyRandomKawPowPeriods) {
    run([](Session& session) { session.expect_random_periods(kawpow, 50, 2); });
}

TEST_P(FullShipped, GivesEveryKnownAnswer) {
    run([](Session& session) {
        for (const test::HashVector& known : test::known_answers()) {
            const algorithms::Epoch epoch =
                algorithms::epoch_of_block(known.algorithm.epochs(), known.block).value();
            const Dataset& dataset =
                session.prepare_large(shape_of(epoch, &known.algorithm.hash_function()), 5s);
            session.expect_hash(
                dataset, known.attempt(), known.result,
                std::string(known.algorithm.name()) + " is wrong at block " + std::to_string(known.block));
            session.release(dataset);
        }
    });
}

template <std::uint32_t Number>
void expect_epoch_right(Session& session) {
    session.expect_no_offset_wraps(
        session.prepare_large(shape_of({.number = Number, .seed_count = Number}), 30s));
}

TEST_P(FullShipped, IsRightAtEpoch384JustBelow4GiB) {
    run(expect_epoch_right<384>);
}

TEST_P(FullShipped, IsRightAtEpoch385JustPast4GiB) {
    run(expect_epoch_right<385>);
}

TEST_P(FullShipped, IsRightAtEpoch897JustPast8GiB) {
    run(expect_epoch_right<897>);
}

/// Prepares a dataset of gigabytes and waits until it is whole, or skips the test if that would take too
/// long.
const Dataset& build_large(Session& session, const Shape& shape, std::chrono::seconds budget) {
    Dataset& dataset = session.prepare_large(shape, budget);
    if (!session.wait_until_built(dataset)) {
        throw Skipped{"this CPU device would take too long to build the dataset"};
    }
    return dataset;
}

// Few parents let a CPU device finish, so that stored items are checked and not only computed ones.
TEST_P(FullShipped, WrapsNoOffsetOfAWholeDatasetPast4GiB) {
    run([](Session& session) {
        session.expect_no_offset_wraps(build_large(session, {.pages = 9 * (pages_per_gib / 2) + 1}, 10min));
    });
}

TEST_P(FullShipped, WrapsNoOffsetOfAKawPowDatasetPast8GiB) {
    run([](Session& session) {
        session.expect_no_offset_wraps(
            session.prepare_large({.pages = 17 * (pages_per_gib / 2) + 1, .function = kawpow}, 30s));
    });
}

Hash256 sha256_of(Session& session, const Dataset& dataset, const test::PublishedFiles& files) {
    std::vector<Hash512> piece;
    std::uint32_t next = 0;
    return test::file_sha256(files, [&] {
        const std::uint32_t count = std::min(dataset.reference.item_count() - next, pages_per_gib / 32);
        piece = count > 0 ? session.read_items(dataset, next, count) : std::vector<Hash512>{};
        next += count;
        return std::span(piece);
    });
}

TEST_P(FullShipped, BuildsThePublishedFiles) {
    if (!test::have_public_vectors()) {
        GTEST_SKIP() << "ADIT_VECTORS is not set";
    }
    run([](Session& session) {
        for (const test::PublishedFiles& files : test::published_files()) {
            const Dataset& dataset = build_large(session, shape_of(files.epoch), 15min);
            EXPECT_EQ(to_hex(sha256_of(session, dataset, files)), to_hex(files.dataset_sha256))
                << "epoch " << files.epoch.number;
            session.release(dataset);
        }
    });
}

}  // namespace
}  // namespace adit::check
