#include "worker/dataset.hpp"

namespace adit::worker {

using namespace std::chrono_literals;

bool Findings::operator==(const Findings& other) const {
    return hashes == other.hashes &&
           std::ranges::equal(hits, other.hits, [](const adit_hit& a, const adit_hit& b) {
               return a.nonce == b.nonce && std::ranges::equal(a.mix_hash, b.mix_hash);
           });
}

Dataset::Dataset(Device& device, Prepare request, Pace pace, Inbox& inbox, const Channel& channel)
    : device_(device), request_(std::move(request)), pace_(pace), inbox_(inbox), channel_(channel) {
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
    handle_ = pace == Pace::at_once ? device.prepare(spec) : device.begin(spec);
}

bool Dataset::on_progress(std::uint64_t done, std::uint64_t total) {
    const auto now = Clock::now();
    if (done < total && now - last_report_ >= 100ms) {
        last_report_ = now;
        channel_.send(Progress{request_.dataset, static_cast<double>(done) / static_cast<double>(total)});
    } else if (done >= total && !whole_) {
        build_seconds_ = std::chrono::duration<double>(now - started_).count();
        whole_ = true;
        inbox_.push(BuildEnded{});
    }
    if (!whole_ && pace_ == Pace::at_once && (inbox_.closed() || inbox_.holds_prepare_other_than(id()))) {
        given_up_ = true;
    }
    return !given_up_;
}

void Dataset::check() {
    const bool whole = whole_;
    check_items();
    check_hashes();
    if (whole && !std::exchange(passed_whole_, true)) {
        channel_.send(Built{request_.dataset, build_seconds_});
    }
}

void Dataset::check_items() {
    for (const KnownItem& known : request_.known.items) {
        if (device_.read_item(handle_, known.index) != known.value) {
            throw sdk::Error(ADIT_DEVICE_LOST, "dataset item " + std::to_string(known.index) +
                                                   " is wrong: suspect an overclock or a faulty kernel");
        }
    }
}

void Dataset::check_hashes() {
    const KnownAnswers& known = request_.known;
    if (search(known.nonces, known.boundary) != Findings{known.nonces.count, known.hits}) {
        throw sdk::Error(ADIT_DEVICE_LOST,
                         "a known hash came out wrong: suspect an overclock or a faulty kernel");
    }
}

Findings Dataset::sample() {
    constexpr std::uint64_t expected_hits = ADIT_MAX_HITS / 4;
    const std::uint64_t count = std::min<std::uint64_t>(8ULL * device_.limits().batch_unit + 1, 1U << 31);
    return search({0, count}, UINT64_MAX / std::max<std::uint64_t>(count / expected_hits, 2));
}

Findings Dataset::search(NonceRange nonces, std::uint64_t boundary) {
    const KnownAnswers& known = request_.known;
    const Search never_cancelled{
        .generation = UINT64_MAX, .header = known.header, .boundary = boundary, .height = known.height};
    const adit_batch batch = make_batch(handle_, never_cancelled, nonces);
    device_.submit(batch);
    const adit_batch_result& result = device_.collect(batch);
    return {result.hashes, {result.hits, result.hits + result.hit_count}};
}

}  // namespace adit::worker
