#include "check/device.hpp"

#include "algorithms/algorithm.hpp"
#include "base/text.hpp"
#include "worker/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

namespace adit::check {
namespace {

std::string status_name(adit_status status) {
    constexpr std::array names{"ADIT_OK",          "ADIT_INVALID_ARGUMENT",
                               "ADIT_UNSUPPORTED", "ADIT_OUT_OF_MEMORY",
                               "ADIT_CANCELLED",   "ADIT_DEVICE_LOST"};
    return status >= 0 && status < std::ssize(names) ? names.at(status) : fmt::format("status {}", status);
}

std::string quoted_function_names() {
    std::vector<std::string> names;
    for (const algorithms::HashFunction* function : algorithms::hash_functions()) {
        names.push_back(fmt::format("\"{}\"", function->name()));
    }
    return joined(names, " nor ");
}

/// Refuses a build as soon as its pace shows that it would take longer than the budget.
BuildRule at_a_pace_within(std::chrono::seconds budget) {
    using Clock = std::chrono::steady_clock;
    return [budget, start = std::optional<Clock::time_point>()](std::uint64_t done,
                                                                std::uint64_t total) mutable {
        start = start.value_or(Clock::now());
        const std::chrono::duration<double> spent = Clock::now() - *start;
        const double share_done = static_cast<double>(done) / static_cast<double>(total);
        return done == total || spent < budget / 10.0 || spent < budget * share_done;
    };
}

}  // namespace

void Device::compare_status(adit_status wanted, const char* name, adit_status given, const char* rule) const {
    if (given != wanted) {
        throw Broken{fmt::format("{}() gave {}, not {}{}{}", name, status_name(given), status_name(wanted),
                                 message.text[0] == 0 ? "" : ": ", message_text()),
                     rule};
    }
}

std::string Device::message_text() const {
    return worker::text_of(message.text);
}

adit_status Device::try_open(Options options) {
    limits = {.struct_size = sizeof limits};
    return try_open_with(host, limits, std::move(options));
}

void Device::open(Options options) {
    compare_status(ADIT_OK, "open", try_open(std::move(options)),
                   "open() opens a device that enumerate() lists with no problem.");
    expect(limits.queue_depth > 0 && limits.batch_unit > 0,
           fmt::format("open() gave a queue_depth of {} and a batch_unit of {}", limits.queue_depth,
                       limits.batch_unit),
           "queue_depth and batch_unit are at least 1.");
}

adit_status Device::try_open_with(const adit_host& services, adit_device_limits& filled, Options options) {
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

void Device::close() {
    while (!datasets_.empty()) {
        release(*datasets_.back());
    }
    if (device != nullptr) {
        call("close", plugin.close, std::exchange(device, nullptr));
    }
}

std::vector<const algorithms::HashFunction*> Device::claimed_functions() const {
    auto functions = algorithms::hash_functions();
    std::erase_if(functions, [&](const algorithms::HashFunction* function) {
        const char* const* name = plugin.algorithms;
        while (*name != nullptr && *name != function->name()) {
            ++name;
        }
        return *name == nullptr;
    });
    return functions;
}

Dataset& Device::plan(Shape shape, BuildRule rule) {
    const auto claimed = claimed_functions();
    if (shape.function == nullptr) {
        expect(!claimed.empty(), "it claims neither " + quoted_function_names(),
               "algorithms names a hash that the host knows.");
        shape.function = claimed.front();
        shape.pages += shape.pages < shape.function->min_pages() ? shape.function->min_pages() : 0;
    } else if (std::ranges::count(claimed, shape.function) == 0) {
        throw Skipped{fmt::format("the plugin does not claim {}", shape.function->name())};
    }
    return *datasets_.emplace_back(std::make_unique<Dataset>(shape, std::move(rule)));
}

Dataset& Device::start(Dataset& dataset, const char* name, const BuildCall& function) {
    const adit_dataset_spec spec = dataset.spec();
    dataset.status = call(name, function, device, &spec, &dataset.handle, &message);
    dataset.message = message_text();
    return dataset;
}

Dataset& Device::prepare(const Shape& shape, BuildRule rule) {
    return start(plan(shape, std::move(rule)), "prepare", plugin.prepare);
}

Dataset& Device::begin(const Shape& shape, adit_status wanted) {
    const auto& ahead = extension<adit_ahead_extension>(ADIT_EXTENSION_AHEAD);
    Dataset& dataset = start(plan(shape), "begin", ahead.begin);
    compare_status(wanted, "begin", dataset.status);
    return dataset;
}

Dataset& Device::prepare_part(const Shape& shape, double least_rate) {
    const auto& partial = extension<adit_partial_extension>(ADIT_EXTENSION_PARTIAL);
    Dataset& dataset = plan(shape);
    adit_partial_dataset& part = dataset.part;
    start(dataset, "prepare", [&](auto* opened, const auto* spec, auto** handle, auto* cause) {
        return partial.prepare(opened, spec, least_rate, handle, &part, cause);
    });
    expect(dataset.status != ADIT_OK ||
               (part.held_pages > 0 && part.held_pages <= dataset.reference.spec().pages &&
                part.kept_rate >= 0 && part.kept_rate <= 1),
           fmt::format("it gives a held_pages of {} and a kept_rate of {}", part.held_pages, part.kept_rate),
           "held_pages is from 1 to the dataset's pages, and kept_rate is a fraction.");
    return dataset;
}

Dataset& Device::replace(const Dataset& donor, Shape shape,
                         const std::function<Dataset&(const Shape&)>& start_build) {
    shape.donor = &donor;
    Dataset& dataset = start_build(shape);
    release(donor);
    if (dataset.status != ADIT_OUT_OF_MEMORY) {
        return dataset;
    }
    release(dataset);
    shape.donor = nullptr;
    return start_build(shape);
}

bool Device::wait_until_built(Dataset& dataset) {
    std::unique_lock lock(dataset.mutex_);
    if (dataset.status == ADIT_CANCELLED && dataset.refused_) {
        return false;
    }
    compare_status(ADIT_OK, "prepare", dataset.status);
    trace_("after prepare(), with no call of progress() that has done == total");
    dataset.changed_.wait(lock, [&] { return dataset.built_ || dataset.refused_; });
    return dataset.built_;
}

Dataset& Device::build(const Shape& shape) {
    Dataset& dataset = prepare(shape);
    wait_until_built(dataset);
    return dataset;
}

Dataset& Device::prepare_large(const Shape& shape, std::chrono::seconds budget) {
    Dataset& dataset = prepare(shape, info.is_cpu ? at_a_pace_within(budget) : BuildRule{});
    if (dataset.status == ADIT_OUT_OF_MEMORY) {
        throw Skipped{dataset.message};
    }
    if (dataset.status != ADIT_OK && !wait_until_built(dataset)) {
        throw Skipped{"this CPU device would take too long to build the dataset"};
    }
    return dataset;
}

void Device::release(const Dataset& dataset) {
    if (dataset.status == ADIT_OK) {
        call("release", plugin.release, device, dataset.handle);
    }
    expect(dataset.wrong_progress_.empty(), dataset.wrong_progress_,
           "progress() rises to done == total, and a return of zero ends the build.");
    datasets_.erase(std::ranges::find(datasets_, &dataset, &std::unique_ptr<Dataset>::get));
}

const Dataset& Device::dataset_of(const adit_batch& batch) const {
    return **std::ranges::find(datasets_, batch.dataset, &Dataset::handle);
}

std::vector<Hash512> Device::read_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count) {
    std::vector<Hash512> items(count);
    expect_status(ADIT_OK, "read_items", plugin.read_items, device, dataset.handle, first, count,
                  items.front().data());
    return items;
}

Outcome Device::collect() {
    adit_batch_result result{.struct_size = sizeof result};
    return collect_into(result);
}

Outcome Device::collect_into(adit_batch_result& result) {
    const adit_status status = call("collect", plugin.collect, device, &result, &message);
    if (status != ADIT_CANCELLED) {
        compare_status(ADIT_OK, "collect", status);
    }
    Outcome outcome{status, result.hashes, result.overflow};
    // A case may pass the struct of an older minor, which ends before this field.
    if (result.struct_size > offsetof(adit_batch_result, abandoned)) {
        outcome.abandoned = result.abandoned;
    }
    for (const adit_hit& hit :
         std::span(result.hits, std::min<std::size_t>(result.hit_count, ADIT_MAX_HITS))) {
        outcome.hits[hit.nonce] = to_hex(hit.mix_hash);
    }
    expect(outcome.hits.size() == result.hit_count,
           fmt::format("hit_count is {}, but the result holds {} distinct nonces", result.hit_count,
                       outcome.hits.size()),
           "A result holds at most ADIT_MAX_HITS hits, each of them once.");
    expect(result.hint_count <= ADIT_MAX_HINTS, fmt::format("hint_count is {}", result.hint_count),
           hints_rule);
    outcome.hints.assign(result.hints, result.hints + result.hint_count);
    return outcome;
}

Outcome Device::search(const adit_batch& batch) {
    submit(batch);
    return collect();
}

}  // namespace adit::check
