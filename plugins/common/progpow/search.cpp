#include "common/progpow/search.hpp"

#include <algorithm>
#include <mutex>

namespace adit::gpu::progpow {
namespace {

// How many programs stay loaded. The next period's is not counted.
constexpr std::size_t kept_programs = 3;

// A height that gets only a few batches, as in a check, is not worth compiling the next program for.
constexpr unsigned batches_before_next = 8;

class ProgPowSearch final : public Search {
public:
    ProgPowSearch(const algorithms::ProgPow& function, const SearchSetup& setup)
        : Search(function), parameters_(function.parameters()), find_compiler_(setup.find_compiler) {
        variants = launch_shapes(setup.options);
    }

    u32 prepare(const adit_dataset_spec& spec) override {
        if (!kernels_) {
            kernels_ = std::make_unique<PeriodKernels>(parameters_, find_compiler_(parameters_));
        }
        // The kernel takes its whole table from the first chunk.
        constexpr u32 table_pages = ADIT_KAWPOW_TABLE_WORDS * sizeof(u32) / page_bytes;
        if (spec.pages < table_pages) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT, "a KawPow dataset has at least 128 pages");
        }
        return spec.pages / table_pages;
    }

    SearchKernels kernels(const SearchVariant& /*variant*/, u64 height) override {
        return kernels_->at(height);
    }

private:
    Parameters parameters_;
    FindCompiler find_compiler_;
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

SearchKernels PeriodKernels::at(std::uint64_t height) {
    const std::uint64_t period = height / parameters_.blocks_per_period;
    try {
        Entry& entry = request(period);
        if (!entry.loaded) {
            entries_.resize(std::min(entries_.size(), kept_programs));
            entry.loaded = entry.compiled.get()();
        }
        if (++entry.batches >= batches_before_next) {
            request(period + 1);
        }
        return *entry.loaded;
    } catch (...) {
        // The cause, such as a lack of memory, may have passed by the next call.
        std::erase_if(entries_, [&](const Entry& entry) { return entry.period == period; });
        throw;
    }
}

PeriodKernels::Entry& PeriodKernels::request(std::uint64_t period) {
    if (const auto found = std::ranges::find(entries_, period, &Entry::period); found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        const auto compile = [this, period] {
            static std::mutex one_compilation_at_a_time;
            const std::lock_guard lock(one_compilation_at_a_time);
            return compiler_(program_of(parameters_, period));
        };
        entries_.push_front({period, std::async(std::launch::async, compile)});
    }
    return entries_.front();
}

}  // namespace adit::gpu::progpow
