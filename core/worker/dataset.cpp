#include "worker/dataset.hpp"

#include <algorithm>
#include <utility>

namespace adit::worker {

using namespace std::chrono_literals;

bool BatchResult::operator==(const BatchResult& other) const {
    return hashes == other.hashes &&
           std::ranges::equal(hits, other.hits, [](const adit_hit& a, const adit_hit& b) {
               return a.nonce == b.nonce && std::ranges::equal(a.mix_hash, b.mix_hash);
           });
}

Dataset::Dataset(Device& device, Prepare request, Build build, SharedCommandQueue& commands,
                 const Channel& channel)
    : device_(device), request_(std::move(request)), build_(build), commands_(commands), channel_(channel) {
    const auto light_cache = request_.light_cache->bytes();
    const adit_dataset_spec spec{
        .struct_size = sizeof(adit_dataset_spec),
        .parents = request_.parents,
        .algorithm = request_.algorithm.c_str(),
        .light_cache = light_cache.data(),
        .light_cache_items = static_cast<std::uint32_t>(light_cache.size() / ADIT_ITEM_BYTES),
        .pages = request_.pages,
        .progress = [](void* self, std::uint64_t done, std::uint64_t total) -> std::int32_t {
            return static_cast<Dataset*>(self)->on_progress(done, total) ? 1 : 0;
        },
        .progress_context = this,
    };
    handle_ = device.build(spec, build == Build::ahead);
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
    if (!complete_ && build_ == Build::now &&
        (commands_.closed() || commands_.holds_prepare_other_than(id()))) {
        cancelled_ = true;
    }
    return !cancelled_;
}

void Dataset::check() {
    const bool was_complete = complete_;
    const KnownAnswers& known = request_.known;
    for (const KnownItem& item : known.items) {
        if (device_.read_item(handle_, item.index) != item.value) {
            throw sdk::Error(ADIT_DEVICE_LOST, "dataset item " + std::to_string(item.index) +
                                                   " is wrong: suspect an overclock or a faulty kernel");
        }
    }
    if (search(known.nonces, known.boundary) != BatchResult{known.nonces.count, known.hits}) {
        throw sdk::Error(ADIT_DEVICE_LOST,
                         "a known hash came out wrong: suspect an overclock or a faulty kernel");
    }
    if (was_complete && !std::exchange(ready_, true)) {
        channel_.send(Built{request_.dataset, build_seconds_});
    }
}

BatchResult Dataset::sample() {
    constexpr std::uint64_t expected_hits = ADIT_MAX_HITS / 4;
    const std::uint64_t count = std::min<std::uint64_t>(8ULL * device_.limits().batch_unit + 1, 1U << 31);
    return search({0, count}, UINT64_MAX / std::max<std::uint64_t>(count / expected_hits, 2));
}

BatchResult Dataset::search(NonceRange nonces, std::uint64_t boundary) {
    const KnownAnswers& known = request_.known;
    const Search never_cancelled{
        .generation = UINT64_MAX, .header = known.header, .boundary = boundary, .height = known.height};
    const adit_batch batch = make_batch(handle_, never_cancelled, nonces);
    device_.submit(batch);
    const adit_batch_result& result = device_.collect(batch);
    return {result.hashes, {result.hits, result.hits + result.hit_count}};
}

adit_dataset* DeviceDatasets::change_to(const Prepare& request) {
    // An unfinished dataset is kept only if it is the one that is asked for and its build goes on.
    if (in_use_ && !in_use_->is_ready() && (in_use_->id() != request.dataset || in_use_->was_cancelled())) {
        release(in_use_);
    }
    if (spare_ && spare_->id() == request.dataset && spare_->is_ready()) {
        std::swap(in_use_, spare_);
    }
    if (!in_use_ || in_use_->id() != request.dataset) {
        build(request);
    } else if (in_use_->is_ready()) {
        channel_.send(Built{request.dataset});
    }
    return in_use_ ? in_use_->handle() : nullptr;
}

void DeviceDatasets::build(const Prepare& request) {
    // The dataset in use becomes the spare. An unfinished spare is never kept.
    if (in_use_ || (spare_ && !spare_->is_ready())) {
        release(spare_);
        spare_ = std::move(in_use_);
    }
    auto shortage = try_build(in_use_, request, Dataset::Build::now);
    if (shortage && spare_) {
        release(spare_);
        shortage = try_build(in_use_, request, Dataset::Build::now);
    }
    if (shortage) {
        channel_.send(OutOfMemory{request.dataset, *shortage});
    }
    check_in_use();
}

void DeviceDatasets::build_ahead(const Prepare& request) {
    if (!in_use_ || in_use_->id() == request.dataset || (spare_ && spare_->id() == request.dataset)) {
        return;
    }
    release(spare_);
    if (device_.can_build_ahead()) {
        if (const auto shortage = try_build(spare_, request, Dataset::Build::ahead)) {
            channel_.send(Log{ADIT_LOG_INFO, "the next dataset will be built when it is due: " + *shortage});
        }
    }
}

void DeviceDatasets::advance() {
    if (catch_out_of_memory([&] { device_.advance(spare_->handle()); })) {
        release(spare_);
    }
}

void DeviceDatasets::check_in_use() {
    if (in_use_) {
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
    return catch_out_of_memory(
        [&] { slot = std::make_unique<Dataset>(device_, request, when, commands_, channel_); });
}

void DeviceDatasets::release(Slot& slot) {
    if (slot) {
        device_.release(slot->handle());
        slot.reset();
    }
}

}  // namespace adit::worker
