#include "device.hpp"

#include "dataset.hpp"
#include "huge_memory.hpp"
#include "probe.hpp"

namespace adit::cpu {

adit_device_limits Device::limits() const {
    // With a second batch queued, a thread that runs out of the first need not wait for the others.
    return {.queue_depth = 2, .batch_unit = crew_.size() * group_size, .batch_microseconds = 10'000};
}

std::unique_ptr<sdk::Dataset> Device::prepare(const adit_dataset_spec& spec) {
    return std::make_unique<Dataset>(spec, kernel_, crew_, unfilled_bytes_);
}

void Device::submit(const adit_batch& batch, sdk::Dataset& dataset) {
    crew_.add_search(pending_.emplace_back(batch, static_cast<Dataset&>(dataset), kernel_, live_generation_));
}

bool Device::collect(adit_batch_result& result) {
    if (pending_.empty()) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "no batch is pending");
    }
    crew_.wait(pending_.front());
    const bool whole = pending_.front().report(result);
    pending_.pop_front();
    return whole;
}

void Device::cancel(std::uint64_t generation) noexcept {
    std::uint64_t live = live_generation_;
    while (live < generation && !live_generation_.compare_exchange_weak(live, generation)) {
    }
}

double Device::random_reads_per_second(std::uint64_t span_bytes, std::uint32_t read_bytes) {
    const HugeMemory memory(span_bytes, unfilled_bytes_);
    return measure_random_reads(crew_, memory.elements<Item>(0, span_bytes / sizeof(Item)), read_bytes);
}

Device::IntegerSpeed Device::integer_speed() {
    return {measure_one_thread(), measure_whole_device(crew_, kernel_)};
}

double Device::launch_seconds(std::uint32_t blocks) {
    return measure_launch(crew_, kernel_, blocks);
}

}  // namespace adit::cpu
