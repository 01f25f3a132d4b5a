#include "common/ethash/search.hpp"

#include <array>

#include "algorithms/ethash/ethash.hpp"
#include "common/device/options.hpp"

namespace adit::gpu::ethash {
namespace {

class EthashSearch final : public Search {
public:
    EthashSearch(const algorithms::HashFunction& function, const SearchSetup& setup)
        : Search(function),
          options_(setup.options),
          partial_(setup.runtime.find_kernel(entry_point("ethash_search_partial"))) {
        const std::string pinned = setup.options.text(hashes_in_flight_option.name);
        add_kernels(setup.runtime, pinned.empty() ? "4" : pinned);
        // A kernel_file need not have the kernels with 8 hashes in flight.
        if (pinned.empty() && setup.runtime.find_kernel(entry_point("ethash_search_8")) != nullptr) {
            add_kernels(setup.runtime, "8");
        }
    }

    u32 prepare(const adit_dataset_spec& /*spec*/, bool may_be_partial) override {
        if (may_be_partial && partial_ == nullptr) {
            throw sdk::Error(ADIT_OUT_OF_MEMORY, "the kernel_file cannot search a part of it");
        }
        return 1;
    }

    std::vector<SearchVariant> variants(bool is_partial) const override {
        return is_partial ? launch_variants({hashes_in_flight_option.name + std::string("=8")}, options_)
                          : launch_variants(names_, options_);
    }

    SearchKernel kernel(const SearchVariant& variant, bool is_split, u64 /*height*/) override {
        using enum SearchKernel::Takes;
        if (variant.on_missing != ADIT_NONE_MISSING) {
            return {partial_, partial_dataset, ADIT_BLOCK_THREADS};
        }
        const auto& [whole, split] = kernels_.at(variant.kernel);
        return {is_split ? split : whole, is_split ? chunks : one_buffer, ADIT_BLOCK_THREADS};
    }

private:
    void add_kernels(Runtime& runtime, const std::string& in_flight) {
        const std::string entry = in_flight == "4" ? "ethash_search" : "ethash_search_" + in_flight;
        names_.push_back(hashes_in_flight_option.name + ("=" + in_flight));
        kernels_.push_back({require_kernel(runtime, entry), require_kernel(runtime, entry + "_split")});
    }

    sdk::Options options_;
    Kernel partial_;
    std::vector<std::string> names_;
    std::vector<std::array<Kernel, 2>> kernels_;
};

}  // namespace

SearchFactory search_factory(const algorithms::HashFunction& function) {
    if (dynamic_cast<const algorithms::Ethash*>(&function) == nullptr) {
        return {};
    }
    return [&function](const SearchSetup& setup) { return std::make_unique<EthashSearch>(function, setup); };
}

}  // namespace adit::gpu::ethash
