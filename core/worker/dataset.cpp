#include "worker/dataset.hpp"

#include "algorithms/partial.hpp"
#include "base/format.hpp"

#include <algorithm>
#include <utility>

namespace adit::worker {
namespace {

using namespace std::chrono_literals;

// Each try at a second table may stall the search, so it is not made for every block.
constexpr auto wait_for_room_ahead = 10min;

}  // namespace

Dataset::Dataset(Device& device, Prepare request, Build build, SharedCommandQueue& commands,
                 const Channel& channel, const Dataset* donor)
    : device_(device), request_(std::move(request)), build_(build), commands_(commands), channel_(channel) {
    const auto light_cache = request_.light_dataset().light_cache;
    const adit_dataset_spec spec{
        .struct_size = sizeof(adit_dataset_spec),
        .parents = request_.parents,
        .algorithm = request_.algorithm.c_str(),
        .light_cache = reinterpret_cast<const std::uint8_t*>(light_cache.data()),
        .light_cache_items = static_cast<std::uint32_t>(light_cache.size()),
        .pages = request_.pages,
        .progress = [](void* self, std::uint64_t done, std::uint64_t total) -> std::int32_t {
            return static_cast<Dataset*>(self)->on_progress(done, total) ? 1 : 0;
        },
        .progress_context = this,
        .elements = request_.elements,
        .height = request_.height,
        .donor = donor != nullptr ? donor->handle() : nullptr,
    };
    handle_ = build == Build::part ? device.build_part(spec, algorithms::least_kept_rate, part_)
                                   : device.build(spec, build == Build::ahead);
    if (is_partial()) {
        partial_check_.emplace(request_, part_.held_pages);
    }
}

bool Dataset::on_progress(std::uint64_t done, std::uint64_t total) {
    const auto now = Clock::now();
    if (done < total && now - last_report_ >= 100ms) {
        last_report_ = now;
        channel_.send(Progress{request_.dataset, static_cast<double>(done) / static_cast<double>(total)});
    } else if (done >= total && !complete_) {
        build_seconds_ = std::chrono::duration<double>(now - started_).count();
        complete_ = true;
        commands_.push(BuildEnded{});
    }
    if (!complete_ && build_ != Build::ahead &&
        (commands_.closed() || commands_.holds_prepare_other_than(id()))) {
        cancelled_ = true;
    }
    return !cancelled_;
}

void Dataset::check() {
    const bool was_complete = complete_;
    for (const KnownItem& item : partial_check_ ? partial_check_->items() : request_.known.items) {
        if (device_.read_item(handle_, item.index) != item.value) {
            throw sdk::Error(ADIT_DEVICE_LOST, "DAG item " + std::to_string(item.index) +
                                                   " is wrong: suspect an overclock or a faulty kernel");
        }
    }
    if (!gives_known_hashes()) {
        throw sdk::Error(ADIT_DEVICE_LOST,
                         "a known hash came out wrong: suspect an overclock or a faulty kernel");
    }
    if (was_complete && !std::exchange(ready_, true)) {
        Built built = report();
        built.seconds = build_seconds_;
        channel_.send(built);
    }
}

bool Dataset::gives_known_hashes() {
    if (partial_check_) {
        return partial_check_->accepts(search(partial_check_->nonces(), partial_check_->boundary()));
    }
    const KnownAnswers& known = request_.known;
    return search(known.nonces, known.boundary) ==
           BatchResult{.hashes = known.nonces.count, .hits = known.hits};
}

std::uint64_t Dataset::sample_nonces() const {
    return std::min<std::uint64_t>(8ULL * device_.limits().batch_unit + 1, 1U << 31);
}

std::uint64_t Dataset::sample_boundary() const {
    constexpr std::uint64_t expected_hits = ADIT_MAX_HITS / 4;
    return UINT64_MAX / std::max<std::uint64_t>(sample_nonces() / expected_hits, 2);
}

BatchResult Dataset::sample() {
    return search({0, sample_nonces()}, sample_boundary());
}

// A sample has few hits where most hashes are abandoned, and does not show whether the count of those is
// true. The known hashes make up for both.
bool Dataset::reproduces(const BatchResult& first_sample) {
    return partial_check_
               ? gives_known_hashes() && partial_check_->agree(first_sample, sample(), sample_boundary())
               : sample() == first_sample;
}

BatchResult Dataset::search(NonceRange nonces, std::uint64_t boundary) {
    const KnownAnswers& known = request_.known;
    const Search never_cancelled{.generation = UINT64_MAX,
                                 .header = known.header,
                                 .boundary = boundary,
                                 .height = known.height,
                                 .long_header = known.long_header};
    const adit_batch batch = make_batch(handle_, never_cancelled, nonces);
    device_.submit(batch);
    const adit_batch_result& result = device_.collect(batch);
    return {result.hashes, result.abandoned, {result.hits, result.hits + result.hit_count}};
}

adit_dataset* DeviceDatasets::change_to(const Prepare& request) {
    request.is_table() ? change_table(request) : change_dag(request);
    return in_use_ && !in_use_->needs_advance() ? in_use_->handle() : nullptr;
}

void DeviceDatasets::change_dag(const Prepare& request) {
    // An unfinished dataset is kept only if it is the one that is asked for and its build goes on.
    if (in_use_ && !in_use_->is_ready() && (in_use_->id() != request.dataset || in_use_->was_cancelled())) {
        release(in_use_);
    }
    // A partial dataset takes all the room there is, so it is never kept as the spare.
    if (in_use_ && in_use_->is_partial() && (in_use_->id() != request.dataset || request.enlarges)) {
        release(in_use_);
    }
    if (spare_ && spare_->id() == request.dataset && spare_->is_ready()) {
        std::swap(in_use_, spare_);
    }
    if (!in_use_ || in_use_->id() != request.dataset) {
        // The dataset in use becomes the spare. An unfinished spare is never kept.
        if (in_use_ || (spare_ && !spare_->is_ready())) {
            release(spare_);
            spare_ = std::move(in_use_);
        }
        build(request);
    } else if (in_use_->is_ready()) {
        channel_.send(in_use_->report());
    }
}

void DeviceDatasets::change_table(const Prepare& request) {
    if (spare_ && spare_->id() == request.dataset) {
        std::swap(in_use_, spare_);
    }
    if (!in_use_ || in_use_->id() != request.dataset || in_use_->was_cancelled()) {
        replace_table(request);
    } else if (in_use_->is_ready()) {
        channel_.send(in_use_->report());
    } else {
        // The block has come early, and what has been built ahead is not lost.
        while (in_use_->needs_advance()) {
            if (commands_.closed() || commands_.holds_prepare_other_than(request.dataset)) {
                return;
            }
            if (catch_out_of_memory([&] { device_.advance(in_use_->handle()); })) {
                replace_table(request);
                return;
            }
        }
        check_in_use();
    }
}

void DeviceDatasets::replace_table(const Prepare& request) {
    // A partial table that could be larger by now is allocated anew.
    const bool stays_partial = in_use_ && in_use_->is_partial() && in_use_->can_donate_to(request) &&
                               device_.room() <= room_at_partial_build_;
    build(request, stays_partial ? Dataset::Build::part : Dataset::Build::now);
}

void DeviceDatasets::build(const Prepare& request, Dataset::Build first_try) {
    auto shortage = try_build(in_use_, request, first_try);
    if (shortage && spare_) {
        release(spare_);
        shortage = try_build(in_use_, request, Dataset::Build::now);
    }
    if (shortage && device_.can_hold_part()) {
        channel_.send(Room{device_.room()});
        shortage = try_build(in_use_, request, Dataset::Build::part);
        room_at_partial_build_ = device_.room();
    }
    if (shortage) {
        channel_.send(OutOfMemory{request.dataset, *shortage});
    }
    check_in_use();
}

void DeviceDatasets::build_ahead(const Prepare& request) {
    if (!in_use_ || in_use_->is_partial() || in_use_->id() == request.dataset ||
        (spare_ && spare_->id() == request.dataset)) {
        return;
    }
    const bool has_lacked_room = request.is_table() && request.pages == pages_without_room_ahead_;
    if (!device_.can_build_ahead() || (has_lacked_room && Clock::now() < next_try_ahead_)) {
        release(spare_);
    } else if (try_build(spare_, request, Dataset::Build::ahead)) {
        pages_without_room_ahead_ = request.pages;
        next_try_ahead_ = Clock::now() + wait_for_room_ahead;
        if (!has_lacked_room) {
            report_no_room_ahead(request);
        }
    }
}

void DeviceDatasets::report_no_room_ahead(const Prepare& request) {
    const std::string room =
        device_.can_hold_part() ? "; the card has room for " + mib_text(device_.room()) : "";
    const std::string next = request.is_table() ? "each block's table" : "the next DAG";
    channel_.send(Log{ADIT_LOG_INFO, next + " will be built when it is due, since its " +
                                         mib_text(request.dataset_bytes()) + " do not fit beside the " +
                                         mib_text(in_use_->bytes()) + " of this one" + room});
}

void DeviceDatasets::advance() {
    if (catch_out_of_memory([&] { device_.advance(spare_->handle()); })) {
        release(spare_);
    }
}

void DeviceDatasets::check_in_use() {
    if (in_use_ && !in_use_->needs_advance()) {
        in_use_->check();
    }
}

bool DeviceDatasets::needs_check() const {
    return (in_use_ && in_use_->needs_check()) || (spare_ && spare_->needs_check());
}

void DeviceDatasets::check_completed_builds() {
    for (Dataset* dataset : {in_use_.get(), spare_.get()}) {
        if (dataset != nullptr && dataset->needs_check()) {
            dataset->check();
        }
    }
}

void DeviceDatasets::release_all() {
    release(in_use_);
    release(spare_);
}

std::optional<std::string> DeviceDatasets::try_build(Slot& slot, const Prepare& request,
                                                     Dataset::Build when) {
    const auto attempt = [&] {
        slot = std::make_unique<Dataset>(device_, request, when, commands_, channel_, donor_.get());
    };
    if (slot && slot->can_donate_to(request) && slot->is_partial() == (when == Dataset::Build::part)) {
        donor_ = std::move(slot);
        const bool lacks_room = catch_out_of_memory(attempt).has_value();
        release(donor_);
        if (!lacks_room) {
            return std::nullopt;
        }
    }
    release(slot);
    return catch_out_of_memory(attempt);
}

void DeviceDatasets::release(Slot& slot) {
    if (slot) {
        device_.release(slot->handle());
        slot.reset();
    }
}

}  // namespace adit::worker
