#include "common/progpow/search.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <set>

namespace adit::gpu::progpow {
namespace {

// How many periods' programs stay loaded. Those that are compiled ahead are not counted.
constexpr std::size_t kept_periods = 3;

// A height that gets only a few batches, as in a check, is not worth compiling the next program for.
constexpr unsigned batches_before_next = 8;

// The host must hear of a compilation so early that no long batch is pending when it starts.
constexpr unsigned batches_of_notice = batch_queue_count + 1;

class ProgPowSearch final : public Search {
public:
    ProgPowSearch(const algorithms::ProgPow& function, const SearchSetup& setup)
        : Search(function),
          parameters_(function.parameters()),
          host_(setup.host),
          options_(setup.options),
          find_compiler_(setup.find_compiler) {}

    u32 prepare(const adit_dataset_spec& spec, bool /*may_be_partial*/) override {
        if (!kernels_) {
            const Compiler compiler = find_compiler_();
            shapes_ = shapes_for(limits_for(parameters_.registers, compiler.limits), options_);
            std::vector<std::string> names;
            std::ranges::transform(shapes_, std::back_inserter(names), &Shape::name);
            variants_ = launch_variants(names, options_);
            kernels_ = std::make_unique<PeriodKernels>(parameters_, compiler.compile);
        }
        // The kernel takes its whole table from the first chunk.
        constexpr u32 table_pages = ADIT_PROGPOW_TABLE_WORDS * sizeof(u32) / page_bytes;
        if (spec.pages < table_pages) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT, "a ProgPoW dataset has at least 128 pages");
        }
        return table_pages;
    }

    std::vector<SearchVariant> variants(bool /*is_partial*/) const override { return variants_; }

    SearchKernel kernel(const SearchVariant& variant, bool is_split, u64 height) override {
        Shape& shape = shapes_.at(variant.kernel);
        try {
            return kernel_of({shape, is_split, variant.on_missing}, height);
        } catch (const sdk::Error& error) {
            if (error.status() != ADIT_UNSUPPORTED || shape == shapes_.front()) {
                throw;
            }
            // Only the driver knows for sure what fits, and a refusal must not stop the card.
            sdk::log(host_, ADIT_LOG_INFO, "it does without " + shape.name() + ": " + error.what());
            shape = shapes_.front();
            return kernel_of({shape, is_split, variant.on_missing}, height);
        }
    }

    bool is_compiling() const override { return kernels_->is_compiling(); }

private:
    SearchKernel kernel_of(const KernelForm& form, u64 height) {
        const std::shared_ptr<void> loaded = kernels_->at(height, form);
        return {loaded.get(), SearchKernel::Takes::partial_dataset, form.shape.block_threads, loaded};
    }

    Parameters parameters_;
    const adit_host& host_;
    sdk::Options options_;
    FindCompiler find_compiler_;
    std::vector<Shape> shapes_;
    std::vector<SearchVariant> variants_;
    std::unique_ptr<PeriodKernels> kernels_;
};

}  // namespace

SearchFactory search_factory(const algorithms::HashFunction& function) {
    const auto* variant = dynamic_cast<const algorithms::ProgPow*>(&function);
    if (variant == nullptr) {
        return {};
    }
    return [variant](const SearchSetup& setup) { return std::make_unique<ProgPowSearch>(*variant, setup); };
}

std::shared_ptr<void> PeriodKernels::at(std::uint64_t height, const KernelForm& form) {
    const std::uint64_t period = height / parameters_.blocks_per_period;
    try {
        Entry& entry = request(period, form);
        if (!entry.loaded) {
            drop_old_periods();
            entry.loaded = entry.compiled.get()();
        }
        if (++entry.batches >= batches_before_next) {
            request(period + 1, form);
            // A pool may skip a block that came just before the next, and with it a whole period.
            if (parameters_.blocks_per_period == 1) {
                request(period + 2, form);
            }
        }
        return entry.loaded;
    } catch (...) {
        // The cause, such as a lack of memory, may have passed by the next call.
        std::erase_if(entries_,
                      [&](const Entry& entry) { return entry.period == period && entry.form == form; });
        throw;
    }
}

bool PeriodKernels::is_compiling() const {
    if (!entries_.empty()) {
        const Entry& latest = entries_.front();
        if (latest.loaded && latest.batches < batches_before_next &&
            latest.batches + batches_of_notice >= batches_before_next) {
            return true;
        }
    }
    return std::ranges::any_of(entries_, [](const Entry& entry) {
        return !entry.loaded && entry.compiled.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    });
}

PeriodKernels::Entry& PeriodKernels::request(std::uint64_t period, const KernelForm& form) {
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.period == period && entry.form == form; });
    if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        const auto compile = [this, period, form] {
            static std::mutex one_compilation_at_a_time;
            const std::lock_guard lock(one_compilation_at_a_time);
            return compile_(program_of(parameters_, period), form);
        };
        entries_.push_front({period, form, std::async(std::launch::async, compile)});
    }
    return entries_.front();
}

void PeriodKernels::drop_old_periods() {
    std::set<std::uint64_t> kept;
    for (auto entry = entries_.begin(); entry != entries_.end() && kept.size() < kept_periods; ++entry) {
        kept.insert(entry->period);
    }
    std::erase_if(entries_, [&](const Entry& entry) { return !kept.contains(entry.period); });
}

}  // namespace adit::gpu::progpow
