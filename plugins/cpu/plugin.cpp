// The CPU plugin: all of the machine's processors as one device.
#include "algorithms/algorithm.hpp"
#include "dataset.hpp"
#include "kernel.hpp"
#include "os/computer.hpp"
#include "probe.hpp"

#include <adit/plugin.hpp>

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
        dataset_.hash_group({std::bit_cast<Hash256>(batch_.header), batch_.height, first_nonce,
                             std::span(batch_.long_header, batch_.long_header_bytes)},
                            results);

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
        const auto& own = static_cast<Dataset&>(dataset);
        if (const std::size_t bytes = own.function().header_bytes();
            bytes != sizeof batch.header && bytes != batch.long_header_bytes) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT,
                             "the header must have " + std::to_string(bytes) + " bytes");
        }
        pool_.add_search(pending_.emplace_back(batch, own, live_generation_));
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
        const std::uint64_t items = std::max<std::uint64_t>(span_bytes / sizeof(Item), 1);
        const HugePageMemory memory(items * sizeof(Item), unfilled_bytes_);
        return measure_random_reads(pool_, memory.elements<Item>(0, items), read_bytes);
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

constexpr std::string_view device_id = "cpu";

constexpr adit_option_info threads_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_INTEGER,
    .name = "threads",
    .description = "Threads that hash and build. The default is one for each that the process may use.",
    .minimum = 1,
    .maximum = 4096};

constexpr const char* simd_choices[] = {"auto", "avx512", "avx2", "portable", nullptr};

constexpr adit_option_info simd_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "simd",
    .description = "The instruction set. The default, auto, takes the widest that the processor has.",
    .choices = simd_choices};

const Kernel& choose_kernel(const std::string& simd) {
    for (const Kernel& kernel : kernels()) {
        if ((simd == "auto" || simd == kernel.option) && kernel.is_supported()) {
            return kernel;
        }
    }
    throw sdk::Error(ADIT_UNSUPPORTED, "this processor cannot run simd=" + simd);
}

/// Lists the table's hash functions whose families this plugin has, and then a null.
std::vector<const char*> supported_algorithms() {
    std::vector<const char*> names;
    for (const algorithms::HashFunction* function : algorithms::hash_functions()) {
        if (kernels().back().for_family(*function).hash_group != nullptr) {
            names.push_back(function->name().data());
        }
    }
    names.push_back(nullptr);
    return names;
}

struct Backend {
    static constexpr const char* name = "cpu";
    static constexpr const char* version = ADIT_VERSION;
    static inline const std::vector<const char*> algorithm_list = supported_algorithms();
    static inline const char* const* const algorithms = algorithm_list.data();
#ifdef __x86_64__
    static constexpr const char* architectures[] = {"avx512", "avx2", "portable", nullptr};
#else
    static constexpr const char* architectures[] = {"portable", nullptr};
#endif
    static constexpr const adit_option_info* options[] = {&threads_option, &simd_option, nullptr};

    static std::vector<adit_device_info> enumerate(const adit_host& /*host*/) {
        adit_device_info info{.kind = ADIT_DEVICE_CPU,
                              .priority = ADIT_PRIORITY_NATIVE,
                              .compute_units = os::usable_threads(),
                              .memory_bytes = os::total_memory()};
        sdk::set_text(info.id, device_id);
        sdk::set_text(info.name, os::processor_name());
        sdk::set_text(info.vendor, os::processor_vendor());
        sdk::set_text(info.kernel, choose_kernel("auto").label);
        return {info};
    }

    static std::unique_ptr<Device> open(const adit_host& /*host*/, const std::string& id,
                                        const sdk::Options& chosen) {
        if (id != device_id) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT, "the CPU plugin has no device " + id);
        }
        const std::int64_t threads = chosen.integer(threads_option.name, os::usable_threads());
        if (threads < threads_option.minimum || threads > threads_option.maximum) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT,
                             "threads is 1 to " + std::to_string(threads_option.maximum));
        }
        return std::make_unique<Device>(choose_kernel(chosen.text(simd_option.name, "auto")), threads);
    }
};

}  // namespace
}  // namespace adit::cpu

const adit_plugin* adit_plugin_entry(std::uint32_t /*host_abi_major*/) {
    return adit::sdk::plugin_table<adit::cpu::Backend>();
}
