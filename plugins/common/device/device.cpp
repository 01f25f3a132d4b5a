#include "common/device/device.hpp"

#include <utility>

#include "common/device/batch_queue.hpp"
#include "common/device/dataset.hpp"
#include "common/device/long_batches.hpp"
#include "common/device/probe.hpp"
#include "common/sensors/sensors.hpp"

namespace adit::gpu {
namespace {

u32 chosen_on_missing(const sdk::Options& options) {
    const std::string chosen = options.text(missing_pages_option.name);
    return chosen.empty()                       ? ADIT_NONE_MISSING
           : chosen == missing_pages_choices[0] ? ADIT_SKIP_MISSING
                                                : ADIT_FETCH_MISSING;
}

// The best way with the missing pages changes as the dataset grows.
std::string missing_part(const GpuDataset& dataset) {
    const u64 missing = dataset.pages() - dataset.memory().held.pages();
    return missing == 0 ? ""
                        : std::to_string(divide_rounding_up(100 * missing, dataset.pages())) + "% missing, ";
}

DatasetMemory donated_memory(const adit_dataset_spec& spec) {
    return static_cast<GpuDataset*>(spec.donor)->take_memory();
}

class GpuDevice final : public Device {
public:
    GpuDevice(const adit_host& host, std::unique_ptr<Runtime> runtime, const sdk::Options& options,
              const Compilers& compilers)
        : runtime_(std::move(runtime)),
          card_(*runtime_,
                u64{bounded_integer(options, memory_limit_option, memory_limit_option.maximum)} << 20),
          least_chunks_(bounded_integer(options, dataset_chunks_option)),
          on_missing_(chosen_on_missing(options)),
          dag_builder_(*runtime_),
          searches_(make_searches({host, *runtime_, options, compilers.progpow, compilers.load_module})),
          longest_batch_ms_(choose_longest_batch_ms(host, *runtime_, options)),
          batches_(*runtime_),
          probe_(*runtime_, card_, least_chunks_),
          sensors_(runtime_->traits().pci_address) {}

    adit_device_limits limits() const override {
        return {.queue_depth = batch_queue_count,
                .batch_unit = runtime_->traits().compute_units * ADIT_BLOCK_THREADS,
                .batch_microseconds = runtime_->traits().batch_microseconds,
                .longest_batch_microseconds = 1000 * longest_batch_ms_};
    }

    std::unique_ptr<sdk::Dataset> prepare(const adit_dataset_spec& spec) override {
        return build(spec, spec.donor != nullptr ? donated_memory(spec)
                                                 : allocate_whole(card_, request_for(spec, false)));
    }

    std::unique_ptr<sdk::Dataset> prepare_part(const adit_dataset_spec& spec, double least_rate,
                                               adit_partial_dataset& part) override {
        DatasetMemory memory =
            spec.donor != nullptr
                ? donated_memory(spec)
                : allocate_part(*runtime_, card_, request_for(spec, true), on_missing_, least_rate);
        part.held_pages = memory.held.pages();
        part.kept_rate = memory.kept_rate;
        return build(spec, std::move(memory));
    }

    std::uint64_t room() override { return card_.room(); }

    std::unique_ptr<sdk::Dataset> begin(const adit_dataset_spec& spec) override {
        if (spec.donor != nullptr) {
            return make_dataset(spec, donated_memory(spec), false);
        }
        // The margin is for a desktop or another program that the card serves. A second DAG saves seconds in
        // a day, and a second table seconds in each block, so a table gets the smaller one.
        const u64 margin = runtime_->traits().memory_bytes / (spec.elements > 0 ? 64 : 16);
        const u64 bytes = spec.pages * page_bytes;
        const DatasetRequest request = request_for(spec, false);
        if (bytes + light_bytes(spec) > card_.free_bytes(margin)) {
            card_.refuse(bytes, ", of which " + mebibytes(margin + light_bytes(spec)) + " are to stay free");
        }
        return make_dataset(spec, {allocate_pages(card_, request)}, false);
    }

    void advance(sdk::Dataset& dataset) override {
        static_cast<GpuDataset&>(dataset).advance(batch_traffic_);
    }

    void submit(const adit_batch& batch, sdk::Dataset& any_dataset) override {
        const auto& dataset = static_cast<GpuDataset&>(any_dataset);
        Search& search = dataset.search();
        const SearchVariant& variant = dataset.variants.at(dataset.variant);
        batches_.submit(batch, search.kernel(variant, dataset.is_split(), batch.height), dataset);
        latest_search_ = &search;
        batch_traffic_ =
            u64{batch.count} * search.hash_function.reads_per_hash() * search.hash_function.read_bytes();
    }

    // Some drivers make a compiler wait for the pending batches, and hold up shares and new jobs meanwhile.
    bool collect(adit_batch_result& result) override {
        const bool is_whole = batches_.collect(result);
        result.wants_short_batches = latest_search_->is_compiling() ? 1 : 0;
        return is_whole;
    }

    void cancel(std::uint64_t generation) noexcept override { batches_.cancel(generation); }

    double random_reads_per_second(std::uint64_t span_bytes, std::uint32_t read_bytes) override {
        return probe_.random_reads_per_second(span_bytes, read_bytes);
    }
    IntegerSpeed integer_speed() override { return probe_.integer_speed(); }
    double launch_seconds(std::uint32_t blocks) override { return probe_.launch_seconds(blocks); }

    void read_sensors(adit_sensors& readings) noexcept override { sensors_.read(readings); }

    void list_variants(sdk::Dataset& any_dataset, adit_variants& variants) noexcept override {
        const auto& dataset = static_cast<GpuDataset&>(any_dataset);
        for (const SearchVariant& variant : dataset.variants) {
            sdk::set_text(variants.names[variants.count++], variant.name);
        }
        const DeviceTraits& traits = runtime_->traits();
        sdk::set_text(variants.conditions, (dataset.is_split() ? "split, " : "whole, ") +
                                               missing_part(dataset) + traits.driver_version + ", " +
                                               traits.name);
    }

    void choose_variant(sdk::Dataset& dataset, std::uint32_t index) noexcept override {
        static_cast<GpuDataset&>(dataset).variant = index;
    }

private:
    // The SDK's adapter has already refused every algorithm that the plugin does not list.
    Search& search_for(const adit_dataset_spec& spec) const { return *searches_.at(spec.algorithm); }

    DatasetRequest request_for(const adit_dataset_spec& spec, bool may_be_partial) const {
        Search& search = search_for(spec);
        return {spec.pages, least_chunks_, search.prepare(spec, may_be_partial), &search.hash_function};
    }

    std::unique_ptr<GpuDataset> make_dataset(const adit_dataset_spec& spec, DatasetMemory memory,
                                             bool may_borrow) {
        const bool has_light_cache = light_bytes(spec) > 0;
        Buffer light = has_light_cache ? card_.allocate(light_bytes(spec)) : nullptr;
        if (has_light_cache && !light && !(may_borrow && GpuDataset::can_borrow(spec, memory))) {
            card_.refuse(light_bytes(spec), ", for the light cache");
        }
        Search& search = search_for(spec);
        const Builder* own = search.own_builder();
        return std::make_unique<GpuDataset>(*runtime_, own != nullptr ? *own : dag_builder_, spec, search,
                                            std::move(memory), std::move(light));
    }

    std::unique_ptr<GpuDataset> build(const adit_dataset_spec& spec, DatasetMemory memory) {
        auto dataset = make_dataset(spec, std::move(memory), true);
        dataset->build();
        return dataset;
    }

    std::unique_ptr<Runtime> runtime_;
    CardMemory card_;
    u32 least_chunks_;
    u32 on_missing_;  ///< It is ADIT_NONE_MISSING unless the user has chosen.
    DagBuilder dag_builder_;
    std::map<std::string, std::unique_ptr<Search>> searches_;
    u32 longest_batch_ms_;
    BatchQueue batches_;
    const Search* latest_search_ = nullptr;
    u64 batch_traffic_ = 0;  ///< The bytes that the latest batch reads.
    Probe probe_;
    Sensors sensors_;
};

}  // namespace

std::unique_ptr<Device> make_device(const adit_host& host, std::unique_ptr<Runtime> runtime,
                                    const sdk::Options& options, const Compilers& compilers) {
    return std::make_unique<GpuDevice>(host, std::move(runtime), options, compilers);
}

}  // namespace adit::gpu
