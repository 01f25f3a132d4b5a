#include "check/session.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/keccak.hpp"
#include "algorithms/progpow/progpow.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "worker/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <random>

namespace adit::check {
namespace {

constexpr const char* honest_count_rule = "hashes counts the distinct nonces that were hashed to the end.";
constexpr const char* distinct_hits_rule = "A result holds at most ADIT_MAX_HITS hits, each of them once.";
constexpr const char* hints_rule = "A result holds at most ADIT_MAX_HINTS hints, each with its hit's reads.";
constexpr const char* progress_rule =
    "progress() rises to done == total, and a return of zero ends the build.";
constexpr const char* open_rule = "open() opens a device that enumerate() lists with no problem.";
constexpr const char* known_algorithm_rule = "algorithms names a hash that the host knows.";
constexpr const char* exception_rule = "No exception crosses a call.";

constexpr const char* too_slow = "this CPU device would take too long to build the dataset";

std::string status_name(adit_status status) {
    constexpr std::array names{"ADIT_OK",          "ADIT_INVALID_ARGUMENT",
                               "ADIT_UNSUPPORTED", "ADIT_OUT_OF_MEMORY",
                               "ADIT_CANCELLED",   "ADIT_DEVICE_LOST"};
    return status >= 0 && status < std::ssize(names) ? names.at(status) : fmt::format("status {}", status);
}

[[noreturn]] void fail_batch(const Dataset& dataset, const adit_batch& batch, const std::string& finding,
                             const char* rule = "") {
    throw Broken{
        fmt::format("{} (in a batch of {} nonces from {:#x}, at height {}, over {} pages)", finding,
                    batch.count, batch.first_nonce, batch.height, dataset.reference.item_count() / 2),
        rule};
}

void expect_true_hits(const Dataset& dataset, const adit_batch& batch, const Hits& hits, const Hits& known) {
    for (const auto& [nonce, mix_hash] : hits) {
        if (const auto found = known.find(nonce); found != known.end() && found->second == mix_hash) {
            continue;
        }
        const algorithms::HashResult expected = dataset.reference.hash(batch, nonce);
        if (nonce - batch.first_nonce >= batch.count) {
            fail_batch(dataset, batch, fmt::format("the hit {:#x} lies outside its batch", nonce));
        }
        if (const std::string right = to_hex(expected.mix_hash); mix_hash != right) {
            fail_batch(dataset, batch,
                       fmt::format("the mix hash of nonce {:#x} is {}, not {}", nonce, mix_hash, right));
        }
        if (algorithms::boundary_of(expected.final_hash) > batch.boundary) {
            fail_batch(dataset, batch, fmt::format("the hit {:#x} is above the boundary", nonce));
        }
    }
}

void expect_true_hints(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    for (const adit_hint& hint : outcome.hints) {
        if (!outcome.hits.contains(hint.nonce) ||
            std::to_array(hint.reads) != dataset.reference.reads(batch, hint.nonce)) {
            fail_batch(dataset, batch, fmt::format("the hint for nonce {:#x} is wrong", hint.nonce),
                       hints_rule);
        }
    }
}

/// For a batch in which every hash is a hit.
void expect_honest_count(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    const std::uint64_t shown = outcome.hits.size() + outcome.overflow;
    if (shown != outcome.hashes) {
        // With the result full, it is the count of further hits that is in doubt.
        fail_batch(
            dataset, batch,
            fmt::format("it claims {} hashes, each a hit, but gives {} hits and an overflow of {}",
                        outcome.hashes, outcome.hits.size(), outcome.overflow),
            outcome.hits.size() == ADIT_MAX_HITS && outcome.status == ADIT_OK ? "" : honest_count_rule);
    }
}

BuildRule at_a_pace_within(std::chrono::seconds budget) {
    using worker::Clock;
    return [budget, start = std::optional<Clock::time_point>()](std::uint64_t done,
                                                                std::uint64_t total) mutable {
        start = start.value_or(Clock::now());
        const std::chrono::duration<double> spent = Clock::now() - *start;
        const double share_done = static_cast<double>(done) / static_cast<double>(total);
        return done == total || spent < budget / 10.0 || spent < budget * share_done;
    };
}

}  // namespace

adit_dataset_spec Dataset::spec() {
    adit_dataset_spec spec = reference.spec();
    spec.progress = on_progress;
    spec.progress_context = this;
    return spec;
}

bool Dataset::is_built() {
    const std::scoped_lock lock(mutex_);
    return built_;
}

std::int32_t Dataset::on_progress(void* context, std::uint64_t done, std::uint64_t total) {
    Dataset& self = *static_cast<Dataset*>(context);
    const std::scoped_lock lock(self.mutex_);
    if (done > total || done < self.done_) {
        self.wrong_progress_ = fmt::format("progress() went from {} to {} of {}", self.done_, done, total);
    } else if (self.refused_ && done < total) {
        self.wrong_progress_ = "the build went on after progress() had returned zero";
    }
    self.done_ = done;
    self.built_ = done >= total;
    self.refused_ = self.refused_ || (self.rule_ && !self.rule_(done, total));
    self.changed_.notify_all();
    return self.refused_ ? 0 : 1;
}

adit_batch batch_of(const Dataset& dataset, std::uint64_t first_nonce, std::uint32_t count,
                    std::uint64_t boundary) {
    adit_batch batch{.struct_size = sizeof(adit_batch),
                     .count = count,
                     .first_nonce = first_nonce,
                     .boundary = boundary,
                     .dataset = dataset.handle};
    const std::array<std::uint64_t, 4> fields{first_nonce, count, boundary, dataset.reference.item_count()};
    std::ranges::copy(algorithms::keccak256(std::bit_cast<Hash256>(fields)), batch.header);
    return batch;
}

void expect(bool holds, const std::string& otherwise) {
    if (!holds) {
        throw Broken{otherwise};
    }
}

void expect_complete(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    if (outcome.status != ADIT_OK) {
        fail_batch(dataset, batch, "collect() gave ADIT_CANCELLED for a batch that no cancel() applies to");
    }
    if (outcome.hashes != batch.count) {
        fail_batch(dataset, batch, fmt::format("it claims {} hashes", outcome.hashes), honest_count_rule);
    }
    const bool all_hit = batch.boundary == every_hash;
    const Hits expected = all_hit && batch.count > ADIT_MAX_HITS ? Hits{} : dataset.reference.hits(batch);
    expect_true_hits(dataset, batch, outcome.hits, expected);
    if (all_hit) {
        expect_honest_count(dataset, batch, outcome);
    }
    const std::size_t due = all_hit ? batch.count : expected.size();
    if (outcome.hits.size() != std::min<std::size_t>(due, ADIT_MAX_HITS) ||
        outcome.hits.size() + outcome.overflow != due) {
        fail_batch(dataset, batch,
                   fmt::format("it gives {} hits and an overflow of {}, where the batch has {} hits",
                               outcome.hits.size(), outcome.overflow, due));
    }
    expect_true_hints(dataset, batch, outcome);
}

void expect_cut_short(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    if (outcome.status != ADIT_CANCELLED) {
        fail_batch(dataset, batch, "collect() gave ADIT_OK for a batch that should have been cut short");
    }
    expect_honest_count(dataset, batch, outcome);
    if (outcome.hashes >= batch.count) {
        fail_batch(dataset, batch, "a batch that was cut short ran to its end");
    }
    expect_true_hits(dataset, batch, outcome.hits, {});
}

Session::Session(const adit_plugin& table, const adit_host& services, worker::DeviceInfo device_info,
                 Options options, Trace trace)
    : plugin(table),
      host(services),
      info(std::move(device_info)),
      options_(std::move(options)),
      trace_(std::move(trace)) {}

Session::Calling::Calling(Session& session, const char* name) : session_(session), name_(name) {
    session.message = {};
    session.trace_("in " + name_ + "()");
}

Session::Calling::~Calling() {
    session_.trace_("after " + name_ + "()");
}

void Session::report_escape(const char* name) {
    throw Broken{fmt::format("an exception escaped from {}()", name), exception_rule};
}

void Session::compare_status(adit_status wanted, const char* name, adit_status given,
                             const char* rule) const {
    if (given != wanted) {
        throw Broken{fmt::format("{}() gave {}, not {}{}{}", name, status_name(given), status_name(wanted),
                                 message.text[0] == 0 ? "" : ": ", message_text()),
                     rule};
    }
}

std::string Session::message_text() const {
    return worker::text_of(message.text);
}

adit_status Session::try_open(Options options) {
    limits = {.struct_size = sizeof limits};
    return try_open_with(host, limits, std::move(options));
}

void Session::open(Options options) {
    compare_status(ADIT_OK, "open", try_open(std::move(options)), open_rule);
    if (limits.queue_depth == 0 || limits.batch_unit == 0) {
        throw Broken{fmt::format("open() gave a queue_depth of {} and a batch_unit of {}", limits.queue_depth,
                                 limits.batch_unit),
                     "queue_depth and batch_unit are at least 1."};
    }
}

adit_status Session::try_open_with(const adit_host& services, adit_device_limits& filled, Options options) {
    close();
    options.insert(options_.begin(), options_.end());
    std::vector<adit_option> list;
    list.reserve(options.size());
    for (const auto& [name, value] : options) {
        list.push_back({name.c_str(), value.c_str()});
    }
    adit_device* opened = nullptr;
    const adit_status status = call("open", plugin.open, &services, info.id.c_str(), list.data(),
                                    static_cast<std::uint32_t>(list.size()), &opened, &filled, &message);
    device = status == ADIT_OK ? opened : nullptr;
    return status;
}

void Session::close() {
    while (!datasets_.empty()) {
        release(*datasets_.back());
    }
    if (device != nullptr) {
        call("close", plugin.close, std::exchange(device, nullptr));
    }
}

bool Session::implements(algorithms::Algorithm algorithm) const {
    const char* const* name = plugin.algorithms;
    while (*name != nullptr && *name != algorithm.hash_function().name()) {
        ++name;
    }
    return *name != nullptr;
}

const adit_option_info* Session::find_option(std::string_view name) const {
    const adit_option_info* const* option = plugin.options;
    while (*option != nullptr && (*option)->name != name) {
        ++option;
    }
    return *option;
}

const void* Session::find_extension(const char* name) {
    const void* table = call("extension", plugin.extension, name);
    if (table == nullptr) {
        throw Skipped{fmt::format("the plugin has no {}", name)};
    }
    return table;
}

Dataset& Session::plan(Shape shape, BuildRule rule) {
    if (!shape.algorithm && implements(algorithms::Algorithm("ethash"))) {
        shape.algorithm = algorithms::Algorithm("ethash");
    } else if (!shape.algorithm) {
        if (!implements(algorithms::Algorithm("kawpow"))) {
            throw Broken{"it claims neither \"ethash\" nor \"kawpow\"", known_algorithm_rule};
        }
        constexpr std::uint32_t table_pages = algorithms::ProgPowChain::table_items / 2;
        shape.algorithm = algorithms::Algorithm("kawpow");
        shape.pages += shape.pages < table_pages ? table_pages : 0;
    }
    if (!implements(*shape.algorithm)) {
        throw Skipped{fmt::format("the plugin does not claim {}", shape.algorithm->hash_function().name())};
    }
    return *datasets_.emplace_back(std::make_unique<Dataset>(shape, std::move(rule)));
}

Dataset& Session::start(Dataset& dataset, const char* name, decltype(adit_plugin::prepare) function) {
    const adit_dataset_spec spec = dataset.spec();
    dataset.status = call(name, function, device, &spec, &dataset.handle, &message);
    dataset.message = message_text();
    return dataset;
}

Dataset& Session::prepare(const Shape& shape, BuildRule rule) {
    return start(plan(shape, std::move(rule)), "prepare", plugin.prepare);
}

Dataset& Session::begin(const Shape& shape) {
    const auto& ahead = extension<adit_ahead_extension>(ADIT_EXTENSION_AHEAD);
    return start(plan(shape), "begin", ahead.begin);
}

bool Session::wait_until_built(Dataset& dataset) {
    std::unique_lock lock(dataset.mutex_);
    if (dataset.status == ADIT_CANCELLED && dataset.refused_) {
        return false;
    }
    compare_status(ADIT_OK, "prepare", dataset.status);
    trace_("after prepare(), with no call of progress() that has done == total");
    dataset.changed_.wait(lock, [&] { return dataset.built_ || dataset.refused_; });
    return dataset.built_;
}

Dataset& Session::build(const Shape& shape) {
    Dataset& dataset = prepare(shape);
    wait_until_built(dataset);
    return dataset;
}

Dataset& Session::prepare_large(const Shape& shape, std::chrono::seconds budget) {
    Dataset& dataset = prepare(shape, info.is_cpu ? at_a_pace_within(budget) : BuildRule{});
    if (dataset.status == ADIT_OUT_OF_MEMORY) {
        throw Skipped{dataset.message};
    }
    if (dataset.status != ADIT_OK && !wait_until_built(dataset)) {
        throw Skipped{too_slow};
    }
    return dataset;
}

Dataset& Session::build_large(const Shape& shape, std::chrono::seconds budget) {
    Dataset& dataset = prepare_large(shape, budget);
    if (!wait_until_built(dataset)) {
        throw Skipped{too_slow};
    }
    return dataset;
}

void Session::release(const Dataset& dataset) {
    if (dataset.status == ADIT_OK) {
        call("release", plugin.release, device, dataset.handle);
    }
    if (!dataset.wrong_progress_.empty()) {
        throw Broken{dataset.wrong_progress_, progress_rule};
    }
    datasets_.erase(std::ranges::find(datasets_, &dataset, &std::unique_ptr<Dataset>::get));
}

std::vector<Hash512> Session::read_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count) {
    std::vector<Hash512> items(count);
    expect_status(ADIT_OK, "read_items", plugin.read_items, device, dataset.handle, first, count,
                  items.front().data());
    return items;
}

void Session::submit(const adit_batch& batch) {
    expect_status(ADIT_OK, "submit", plugin.submit, device, &batch);
}

Outcome Session::collect() {
    adit_batch_result result{.struct_size = sizeof result};
    return collect_into(result);
}

Outcome Session::collect_into(adit_batch_result& result) {
    const adit_status status = call("collect", plugin.collect, device, &result, &message);
    if (status != ADIT_CANCELLED) {
        compare_status(ADIT_OK, "collect", status);
    }
    Outcome outcome{status, result.hashes, result.overflow};
    for (const adit_hit& hit :
         std::span(result.hits, std::min<std::size_t>(result.hit_count, ADIT_MAX_HITS))) {
        outcome.hits[hit.nonce] = to_hex(hit.mix_hash);
    }
    if (outcome.hits.size() != result.hit_count) {
        throw Broken{fmt::format("hit_count is {}, but the result holds {} distinct nonces", result.hit_count,
                                 outcome.hits.size()),
                     distinct_hits_rule};
    }
    if (result.struct_size > first_result_size) {
        if (result.hint_count > ADIT_MAX_HINTS) {
            throw Broken{fmt::format("hint_count is {}", result.hint_count), hints_rule};
        }
        outcome.hints.assign(result.hints, result.hints + result.hint_count);
    }
    return outcome;
}

Outcome Session::search(const adit_batch& batch) {
    submit(batch);
    return collect();
}

void Session::cancel(std::uint64_t generation) {
    call("cancel", plugin.cancel, device, generation);
}

adit_batch Session::endless_batch(const Dataset& dataset, std::uint64_t generation) const {
    adit_batch batch = batch_of(dataset, generation << 32, info.is_cpu ? 1U << 27 : 1U << 31);
    batch.generation = generation;
    return batch;
}

void Session::expect_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count) {
    const std::vector<Hash512> items = read_items(dataset, first, count);
    for (std::uint32_t offset = 0; offset < count; ++offset) {
        if (items[offset] != dataset.reference.item(first + offset)) {
            const adit_dataset_spec spec = dataset.reference.spec();
            throw Broken{
                fmt::format("item {} is wrong (of {} pages, from {} light cache items and {} parents)",
                            first + offset, spec.pages, spec.light_cache_items, spec.parents)};
        }
    }
}

void Session::expect_all_items(const Dataset& dataset) {
    expect_items(dataset, 0, dataset.reference.item_count());
}

void Session::expect_search(const Dataset& dataset, const adit_batch& batch) {
    expect_complete(dataset, batch, search(batch));
}

void Session::expect_share_ends_batch(const Dataset& dataset) {
    adit_batch with_share = endless_batch(dataset, 0);
    with_share.share_boundary = every_hash / 200;
    adit_batch without = batch_of(dataset, 0, 2000, every_hash / 20);
    without.share_boundary = 1;
    const bool both_fit = limits.queue_depth > 1;
    submit(with_share);
    if (both_fit) {
        submit(without);
    }
    expect_cut_short(dataset, with_share, collect());
    expect_complete(dataset, without, both_fit ? collect() : search(without));
}

void Session::expect_pipeline(const std::vector<adit_batch>& batches) {
    std::size_t submitted = 0;
    for (std::size_t collected = 0; collected < batches.size(); ++collected) {
        for (; submitted < std::min(batches.size(), collected + limits.queue_depth); ++submitted) {
            submit(batches[submitted]);
        }
        const adit_batch& batch = batches[collected];
        expect_complete(**std::ranges::find(datasets_, batch.dataset, &Dataset::handle), batch, collect());
    }
}

void Session::expect_device_works(const Shape& shape) {
    const Dataset& dataset = build(shape);
    expect_all_items(dataset);
    expect_search(dataset, batch_of(dataset, 1000, 150));
    release(dataset);
}

void Session::expect_no_offset_wraps(const Dataset& dataset) {
    constexpr std::uint32_t items_per_gib = (1U << 30) / ADIT_ITEM_BYTES;
    constexpr std::uint32_t margin = 40;
    const std::uint32_t end = dataset.reference.item_count();
    for (const std::uint32_t middle :
         {margin, 2 * items_per_gib, 4 * items_per_gib, 8 * items_per_gib, end - margin}) {
        if (middle + margin <= end) {
            expect_items(dataset, middle - margin, 2 * margin);
        }
    }
    expect_search(dataset, batch_of(dataset, 0xfedcba9876543210, 200));
}

void Session::expect_random_periods(int count, std::uint32_t seed) {
    const Dataset& dataset = build({.parents = 512, .algorithm = algorithms::Algorithm("kawpow")});
    std::mt19937 random(seed);
    for (int i = 0; i < count; ++i) {
        adit_batch batch = batch_of(dataset, random(), 40);
        batch.height = random() % 15'000'000;
        expect_search(dataset, batch);
    }
}

void Session::expect_known_hash(algorithms::Algorithm algorithm, const algorithms::Attempt& attempt,
                                const algorithms::HashResult& result) {
    const Dataset& dataset = prepare_large(
        shape_of(algorithms::epoch_of_block(algorithm.epochs(), attempt.height).value(), algorithm),
        std::chrono::seconds(5));
    adit_batch batch = batch_of(dataset, attempt.nonce, 1, algorithms::boundary_of(result.final_hash));
    batch.height = attempt.height;
    std::ranges::copy(attempt.header, batch.header);
    expect(search(batch).hits == Hits{{attempt.nonce, to_hex(result.mix_hash)}},
           fmt::format("the known hash of {} block {} is wrong", algorithm.name(), attempt.height));
    release(dataset);
}

}  // namespace adit::check
