// The cases that each hash function of the table gets under its own name.
#include "algorithms/algorithm.hpp"
#include "check/cases.hpp"
#include "check/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <typeinfo>

namespace adit::check {
namespace {

using algorithms::HashFunction;
using namespace std::chrono_literals;

/// A hash at height 0 that another implementation has computed.
struct KnownAnswer {
    std::string_view function;
    std::string_view header;
    std::uint64_t nonce;
    std::string_view mix_hash;
};

/// These are over each function's real first dataset. A function that is absent here is held to the
/// reference.
constexpr KnownAnswer real_answers[] = {
    {"ethash", "ce20d4fe6c65649281d93c465c15489ff18b1047c80a4d9e5100535dd1f67a04", 0x641a60932176464d,
     "ab2e8f131954188afc7c9a68272fe7226d2ec17cbe181ccee3d773229ef4ff27"},
    {"kawpow", "abf58dc39aa940a7b9a35dfbfb384a952d740dc3b23e0ab640cce1799c6662fc", 0xe47c06c0462b0af8,
     "4856acbc4b133407327e48b12eeb16985efb7aa3f71deb6871b5887945fd7ace"}};

/// These are over the tiny dataset of go-ethereum's TestHashimoto, which also published the first.
constexpr KnownAnswer tiny_answers[] = {
    {"ethash", "c9149cc0386e689d789a1c2f3d5d169a61a6218ed30e74414dc736e442ef3d1f", 0,
     "e4073cffaef931d37117cefd9afd27ea0f1cad6a981dd2605c4a1ac97c519800"}};

void expect_answer(Session& session, const Dataset& dataset, const KnownAnswer& known,
                   const std::string& finding) {
    const Hash256 header = parse_hash(known.header).value();
    const Hash256 mix_hash = parse_hash(known.mix_hash).value();
    const Hash256 final_hash =
        algorithms::find_hash_function(known.function)->final_hash({header, 0, known.nonce}, mix_hash);
    session.expect_hash(dataset, {header, 0, known.nonce}, {mix_hash, final_hash}, finding);
}

void knows_the_tiny_answer(const HashFunction* function, Session& session) {
    expect_answer(
        session, session.build({.light_cache_items = 16, .pages = 256, .parents = 256, .function = function}),
        *std::ranges::find(tiny_answers, function->name(), &KnownAnswer::function),
        "the published hash of a tiny dataset is wrong");
}

void knows_the_real_answer(const HashFunction* function, Session& session) {
    const algorithms::Row& row = row_of(function);
    const Dataset& dataset =
        session.prepare_large(shape_of(algorithms::epoch_of_block(row.epochs, 0).value(), function), 5s);
    const auto* const known = std::ranges::find(real_answers, function->name(), &KnownAnswer::function);
    if (known == std::end(real_answers)) {
        session.expect_search(dataset, batch_of(dataset, 0, 1));
    } else {
        expect_answer(session, dataset, *known,
                      fmt::format("the known hash of {} block 0 is wrong", row.name));
    }
}

// A plugin may compile code for each period, so these cases keep to few periods, and most to height 0.

template <int Count>
void hashes_random_periods(const HashFunction* function, Session& session) {
    session.expect_random_periods(function, Count, 1);
}

/// Searches real datasets at today's height, and on both sides of the next change of program and of epoch.
void follows_its_chain(const HashFunction* function, Session& session) {
    const algorithms::Row& row = row_of(function);
    if (row.chains.empty()) {
        throw Skipped{"Adit knows no height of its chain"};
    }
    const algorithms::Blockchain& chain = row.chains.front();
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    const std::uint64_t height = chain.block_on(std::max(today, chain.known_date));
    const auto epoch_at = [&](std::uint64_t block) {
        return algorithms::epoch_of_block(row.epochs, block).value();
    };
    std::set heights{height, (function->program_of(height) + 1) * function->blocks_per_program()};
    if (const auto change =
            algorithms::first_block_beyond(row.epochs, height, algorithms::dataset_bytes(epoch_at(height)))) {
        heights.insert({*change - 1, *change});
    }
    for (auto block = heights.begin(); block != heights.end();) {
        const algorithms::Epoch epoch = epoch_at(*block);
        const Dataset& dataset = session.prepare_large(shape_of(epoch, function), 30s);
        for (; block != heights.end() && epoch_at(*block) == epoch; ++block) {
            adit_batch batch = batch_of(dataset, *block << 20, 40);
            batch.height = *block;
            session.expect_search(dataset, batch);
        }
        session.release(dataset);
    }
}

void follows_the_height(const HashFunction* function, Session& session) {
    const Dataset& dataset = session.build({.function = function});
    const std::uint64_t period = function->blocks_per_program();
    std::vector<adit_batch> batches;
    for (const std::uint64_t height :
         std::array<std::uint64_t, 7>{0, period - 1, period, 1, 2 * period - 1, 4'700'001, period + 1}) {
        batches.emplace_back(batch_of(dataset, height << 20, 40)).height = height;
    }
    session.expect_pipeline(batches);
}

void reads_any_size(const HashFunction* function, Session& session) {
    for (const std::uint32_t extra_pages : {0, 1, 2, 3, 384, function->uses_light_cache() ? 3971 : 971}) {
        session.expect_device_works({.pages = function->min_pages() + extra_pages, .function = function});
    }
}

void finds_the_hits(const HashFunction* function, Session& session) {
    const Dataset& dataset = session.build({.function = function});
    for (const std::uint32_t count : {1, 15, 17, 129, ADIT_MAX_HITS + 9}) {
        session.expect_search(dataset, batch_of(dataset, (1UL << 32) - count / 2, count));
    }
    session.expect_search(dataset, batch_of(dataset, UINT64_MAX - 2999, 3000, every_hash / 50));
}

void runs_beside_the_first(const HashFunction* function, Session& session) {
    const Dataset& own = session.build({.function = function});
    const Dataset& other = session.build({.function = algorithms::hash_functions().front()});
    for (const Dataset* dataset : {&own, &other, &own}) {
        session.expect_search(*dataset, batch_of(*dataset, 0, 40));
    }
}

}  // namespace

const algorithms::Row& row_of(const HashFunction* function) {
    return *std::ranges::find(algorithms::table(), function,
                              [](const auto& one) { return one.hash_function.get(); });
}

bool is_later_variant(const HashFunction* function) {
    const std::vector<const HashFunction*> functions = algorithms::hash_functions();
    return *std::ranges::find_if(functions, [&](const HashFunction* other) {
        return typeid(*other) == typeid(*function);
    }) != function;
}

Case case_for(const HashFunction* function, const std::string& pattern, const char* rule,
              void (*run)(const HashFunction*, Session&)) {
    static std::set<std::string> names;
    return {names.insert(fmt::format(fmt::runtime(pattern), function->name())).first->c_str(), rule,
            std::bind_front(run, function), is_later_variant(function)};
}

Cases known_answer_cases() {
    constexpr const char* rule = "Each name in algorithms is that algorithm's hash.";
    Cases cases;
    for (const KnownAnswer& known : tiny_answers) {
        cases.push_back(case_for(algorithms::find_hash_function(known.function), "known.{}_tiny", rule,
                                 knows_the_tiny_answer));
    }
    for (const HashFunction* function : algorithms::hash_functions()) {
        cases.push_back(case_for(function, "known.{}", rule, knows_the_real_answer));
    }
    return cases;
}

Cases hash_function_cases() {
    const HashFunction* const first = algorithms::hash_functions().front();
    Cases cases;
    for (const HashFunction* function : algorithms::hash_functions()) {
        const auto add = [&](auto... arguments) -> Case& {
            return cases.emplace_back(case_for(function, arguments...));
        };
        if (function->blocks_per_program() > 0) {
            constexpr const char* rule = "The program is that of the batch's height.";
            if (is_later_variant(function)) {
                add("{}.one_period", rule, hashes_random_periods<1>).is_on_request = false;
            }
            add("{}.periods", rule, hashes_random_periods<2>);
            add("{}.twenty_periods", rule, hashes_random_periods<20>).is_on_request = true;
            add("{}.today", "Real datasets are hashed right across a change of program and of epoch.",
                follows_its_chain)
                .is_on_request = true;
            add("{}.heights", "Each pending batch has its own height, which may go back or jump.",
                follows_the_height);
        }
        // The general cases have already covered the first function.
        if (function != first) {
            add("{}.sizes", "Every read is whole, whatever the number of pages.", reads_any_size);
            add("{}.hits", "A batch of any count and nonce gives exactly its hits.", finds_the_hits);
            add("{}.cancel", cancel_rule, cancels_pending_batches);
            add("{}.beside_" + std::string(first->name()),
                "Datasets of different algorithms may exist at once.", runs_beside_the_first);
        }
    }
    return cases;
}

}  // namespace adit::check
