#include "common/gpu_device.hpp"

#include <elf.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "common/batch_queue.hpp"
#include "common/gpu_dataset.hpp"
#include "common/launch.hpp"
#include "common/probe.hpp"
#include "common/sensors.hpp"

namespace adit::gpu {
namespace {

constexpr std::uintmax_t most_kernel_file_bytes = 64 << 20;

u32 least_chunks(const sdk::Options& options) {
    const std::int64_t chunks = options.integer(dataset_chunks_option.name, 1);
    if (chunks < dataset_chunks_option.minimum || chunks > dataset_chunks_option.maximum) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "dataset_chunks is 1 to " + std::to_string(ADIT_MAX_CHUNKS));
    }
    return static_cast<u32>(chunks);
}

// Drivers are not told an image's size, and would read past the end of a binary that was cut short.
bool is_truncated_elf(const std::string& content) {
    if (!content.starts_with(ELFMAG)) {
        return false;
    }
    Elf64_Ehdr header{};
    std::memcpy(&header, content.data(), std::min(sizeof header, content.size()));
    const auto ends_outside = [&](u64 offset, u64 bytes) {
        return offset > content.size() || bytes > content.size() - offset;
    };
    return content.size() < sizeof header ||
           ends_outside(header.e_shoff, u64{header.e_shnum} * header.e_shentsize) ||
           ends_outside(header.e_phoff, u64{header.e_phnum} * header.e_phentsize);
}

class GpuDevice final : public Device {
public:
    GpuDevice(std::unique_ptr<Runtime> runtime, u32 chunks, FindCompiler find_compiler)
        : runtime_(std::move(runtime)),
          least_chunks_(chunks),
          build_(require_kernel(*runtime_, "build_dataset")),
          ethash_{require_kernel(*runtime_, "ethash_search"),
                  require_kernel(*runtime_, "ethash_search_split"), ADIT_BLOCK_THREADS},
          find_compiler_(std::move(find_compiler)),
          batches_(*runtime_),
          probe_(*runtime_, chunks),
          sensors_(runtime_->traits().pci_address) {}

    adit_device_limits limits() const override {
        return {.queue_depth = batch_queue_count,
                .batch_unit = runtime_->traits().compute_units * ADIT_BLOCK_THREADS,
                .batch_microseconds = runtime_->traits().batch_microseconds};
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
    void advance(sdk::Dataset& dataset) override { static_cast<GpuDataset&>(dataset).advance(batch_traffic_); }

    void submit(const adit_batch& batch, sdk::Dataset& any_dataset) override {
        const auto& dataset = static_cast<GpuDataset&>(any_dataset);
        batches_.submit(batch, dataset.is_kawpow() ? kawpow_->at(batch.height) : ethash_, dataset);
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

private:
    std::unique_ptr<GpuDataset> allocate(const adit_dataset_spec& spec, u64 spare_bytes) {
        if (is_kawpow(spec) && !kawpow_) {
            kawpow_ = std::make_unique<kawpow::Kernels>(find_compiler_());
        }
        return std::make_unique<GpuDataset>(*runtime_, build_, spec, least_chunks_, spare_bytes);
    }

    std::unique_ptr<Runtime> runtime_;
    u32 least_chunks_;
    Kernel build_;
    SearchKernels ethash_;
    FindCompiler find_compiler_;
    std::unique_ptr<kawpow::Kernels> kawpow_;
    BatchQueue batches_;
    u64 batch_traffic_ = 0;  ///< the bytes that the latest batch reads
    Probe probe_;
    Sensors sensors_;
};

}  // namespace

std::optional<std::string> read_kernel_file(const sdk::Options& options) {
    const std::string path = options.text(kernel_file_option.name);
    if (path.empty()) {
        return std::nullopt;
    }
    const auto refusal = [&](const std::string& cause) {
        return sdk::Error(ADIT_INVALID_ARGUMENT, "kernel_file " + path + ": " + cause);
    };
    if (!options.text(architecture_option(nullptr).name).empty()) {
        throw refusal("an architecture cannot be forced as well");
    }
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        throw refusal(error.message());
    }
    if (size == 0 || size > most_kernel_file_bytes) {
        throw refusal(size == 0 ? "it is empty" : "it is larger than 64 MiB");
    }
    std::string content(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size))) {
        throw refusal("it cannot be read");
    }
    if (is_truncated_elf(content)) {
        throw refusal("it is cut short");
    }
    return content;
}

std::unique_ptr<Device> make_device(std::unique_ptr<Runtime> runtime,
                                               const sdk::Options& options, FindCompiler find_compiler) {
    return std::make_unique<GpuDevice>(std::move(runtime), least_chunks(options), std::move(find_compiler));
}

}  // namespace adit::gpu
