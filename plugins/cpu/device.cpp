#include "device.hpp"

#include "dataset.hpp"
#include "huge_memory.hpp"
#include "probe.hpp"

#include <bit>
#include <list>

namespace adit::cpu {
namespace {

/// A submitted batch. Each step hashes one group of its nonces.
class Search final : public Task {
public:
    Search(const adit_batch& batch, const Dataset& dataset, const std::atomic<std::uint64_t>& live_generation)
        : batch_(batch), dataset_(dataset), live_generation_(live_generation) {}

    bool step() noexcept override {
        if (batch_.generation < live_generation_) {
            return false;
        }
        const std::uint32_t offset = claimed_.fetch_add(group_size);
        if (offset >= batch_.count) {
            return false;
        }
        const std::uint64_t first_nonce = batch_.first_nonce + offset;
        std::array<HashOutput, group_size> group;
        const auto results = std::span(group).first(std::min(group_size, batch_.count - offset));
        dataset_.hash_group({std::bit_cast<Hash256>(batch_.header), batch_.height, first_nonce}, results);

        for (std::size_t i = 0; i < results.size(); ++i) {
            if (results[i].leading_bits > batch_.boundary) {
                continue;
            }
            if (const std::uint32_t slot = found_++; slot < hits_.size()) {
                hits_[slot].nonce = first_nonce + i;
                std::ranges::copy(results[i].mix_hash, hits_[slot].mix_hash);
            }
        }
        return true;
    }

    /// Fills in the result, once the task has ended. Returns false if the batch was cut short.
    bool report(adit_batch_result& result) const {
        result.hashes = std::min(claimed_.load(), batch_.count);
        result.hit_count = std::min<std::uint32_t>(found_, hits_.size());
        result.overflow = found_ - result.hit_count;
        std::copy_n(hits_.begin(), result.hit_count, result.hits);
        return result.hashes == batch_.count;
    }

private:
    const adit_batch batch_;
    const Dataset& dataset_;
    const std::atomic<std::uint64_t>& live_generation_;
    std::atomic<std::uint32_t> claimed_ = 0;  ///< The nonces that threads have taken. Each is then hashed.
    std::atomic<std::uint32_t> found_ = 0;
    std::array<adit_hit, ADIT_MAX_HITS> hits_{};
};

class Device final : public sdk::ProbedDevice {
public:
    Device(const Kernel& kernel, std::uint32_t threads) : kernel_(kernel), pool_(threads) {}

    adit_device_limits limits() const override {
        // With a second batch queued, a thread that runs out of the first need not wait for the others.
        return {.queue_depth = 2, .batch_unit = pool_.size() * group_size, .batch_microseconds = 10'000};
    }

    std::unique_ptr<sdk::Dataset> prepare(const adit_dataset_spec& spec) override {
        return std::make_unique<Dataset>(spec, kernel_, pool_, unfilled_bytes_);
    }

    void submit(const adit_batch& batch, sdk::Dataset& dataset) override {
        pool_.add_search(pending_.emplace_back(batch, static_cast<Dataset&>(dataset), live_generation_));
    }

    bool collect(adit_batch_result& result) override {
        if (pending_.empty()) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT, "no batch is pending");
        }
        pool_.wait(pending_.front());
        const bool whole = pending_.front().report(result);
        pending_.pop_front();
        return whole;
    }

    void cancel(std::uint64_t generation) noexcept override {
        std::uint64_t live = live_generation_;
        while (live < generation && !live_generation_.compare_exchange_weak(live, generation)) {
        }
    }

    double random_reads_per_second(std::uint64_t span_bytes, std::uint32_t read_bytes) override {
        const HugePageMemory memory(span_bytes, unfilled_bytes_);
        return measure_random_reads(pool_, memory.elements<Item>(0, span_bytes / sizeof(Item)), read_bytes);
    }

    IntegerSpeed integer_speed() override {
        return {measure_one_thread(), measure_whole_device(pool_, kernel_)};
    }

    double launch_seconds(std::uint32_t blocks) override { return measure_launch(pool_, kernel_, blocks); }

private:
    const Kernel& kernel_;
    std::atomic<std::uint64_t> live_generation_ = 0;  ///< Batches of a lower generation are cancelled.
    std::atomic<std::uint64_t> unfilled_bytes_ =
        0;  ///< Memory that datasets have mapped and not yet touched.
    std::list<Search> pending_;
    ThreadPool pool_;
};

}  // namespace

std::unique_ptr<sdk::ProbedDevice> open_device(const Kernel& kernel, std::uint32_t threads) {
    return std::make_unique<Device>(kernel, threads);
}

}  // namespace adit::cpu
