#include "common/gpu_device.hpp"

#include <utility>

#include "common/batch_queue.hpp"
#include "common/gpu_dataset.hpp"
#include "common/launch.hpp"
#include "common/probe.hpp"
#include "common/search_variants.hpp"
#include "common/sensors.hpp"

namespace adit::gpu {
namespace {

class GpuDevice final : public Device {
public:
    GpuDevice(std::unique_ptr<Runtime> runtime, const sdk::Options& options, FindCompiler find_compiler)
        : runtime_(std::move(runtime)),
          least_chunks_(bounded_integer(options, dataset_chunks_option)),
          longest_batch_ms_(
              bounded_integer(options, longest_batch_option,
                              runtime_->traits().suits_long_batches ? longest_batch_option.maximum : 0)),
          build_(require_kernel(*runtime_, "build_dataset")),
          ethash_variants_(ethash_variants(options, *runtime_)),
          kawpow_variants_(kawpow_variants(options)),
          find_compiler_(std::move(find_compiler)),
          batches_(*runtime_),
          probe_(*runtime_, least_chunks_),
          sensors_(runtime_->traits().pci_address) {}

    adit_device_limits limits() const override {
        return {.queue_depth = batch_queue_count,
                .batch_unit = runtime_->traits().compute_units * ADIT_BLOCK_THREADS,
                .batch_microseconds = runtime_->traits().batch_microseconds,
                .longest_batch_microseconds = 1000 * longest_batch_ms_};
    }

    std::unique_ptr<sdk::Dataset> prepare(const adit_dataset_spec& spec) override {
        auto dataset = allocate(spec, 0);
        dataset->build();
        return dataset;
    }

    std::unique_ptr<sdk::Dataset> begin(const adit_dataset_spec& spec) override {
        return allocate(spec, runtime_->traits().memory_bytes / 2);
    }

    // A batch and a build are both bound by the memory that they read.
    void advance(sdk::Dataset& dataset) override {
        static_cast<GpuDataset&>(dataset).advance(batch_traffic_);
    }

    void submit(const adit_batch& batch, sdk::Dataset& any_dataset) override {
        const auto& dataset = static_cast<GpuDataset&>(any_dataset);
        const SearchVariant& variant = variants_for(dataset).at(dataset.variant);
        batches_.submit(batch, dataset.is_kawpow() ? kawpow_->at(batch.height) : variant.kernels,
                        variant.nonces_per_thread, dataset);
        batch_traffic_ = u64{batch.count} * 64 * dataset.record_bytes();
    }

    bool collect(adit_batch_result& result) override { return batches_.collect(result); }
    void cancel(std::uint64_t generation) noexcept override { batches_.cancel(generation); }

    double random_reads_per_second(std::uint64_t span_bytes, std::uint32_t read_bytes) override {
        return probe_.random_reads_per_second(span_bytes, read_bytes);
    }
    IntegerSpeed integer_speed() override { return probe_.integer_speed(); }
    double launch_seconds(std::uint32_t blocks) override { return probe_.launch_seconds(blocks); }

    void read_sensors(adit_sensors& readings) noexcept override { sensors_.read(readings); }

    void list_variants(sdk::Dataset& any_dataset, adit_variants& variants) noexcept override {
        const auto& dataset = static_cast<GpuDataset&>(any_dataset);
        for (const SearchVariant& variant : variants_for(dataset)) {
            sdk::set_text(variants.names[variants.count++], variant.name);
        }
        const DeviceTraits& traits = runtime_->traits();
        sdk::set_text(variants.conditions, (dataset.is_split() ? "split, " : "whole, ") +
                                               traits.driver_version + ", " + traits.name);
    }

    void choose_variant(sdk::Dataset& dataset, std::uint32_t index) noexcept override {
        static_cast<GpuDataset&>(dataset).variant = index;
    }

private:
    const std::vector<SearchVariant>& variants_for(const GpuDataset& dataset) const {
        return dataset.is_kawpow() ? kawpow_variants_ : ethash_variants_;
    }

    std::unique_ptr<GpuDataset> allocate(const adit_dataset_spec& spec, u64 spare_bytes) {
        if (is_kawpow(spec) && !kawpow_) {
            kawpow_ = std::make_unique<kawpow::Kernels>(find_compiler_());
        }
        return std::make_unique<GpuDataset>(*runtime_, build_, spec, least_chunks_, spare_bytes);
    }

    std::unique_ptr<Runtime> runtime_;
    u32 least_chunks_;
    u32 longest_batch_ms_;
    Kernel build_;
    std::vector<SearchVariant> ethash_variants_;
    std::vector<SearchVariant> kawpow_variants_;
    FindCompiler find_compiler_;
    std::unique_ptr<kawpow::Kernels> kawpow_;
    BatchQueue batches_;
    u64 batch_traffic_ = 0;  ///< the bytes that the latest batch reads
    Probe probe_;
    Sensors sensors_;
};

}  // namespace

std::unique_ptr<Device> make_device(std::unique_ptr<Runtime> runtime, const sdk::Options& options,
                                    FindCompiler find_compiler) {
    return std::make_unique<GpuDevice>(std::move(runtime), options, std::move(find_compiler));
}

}  // namespace adit::gpu
