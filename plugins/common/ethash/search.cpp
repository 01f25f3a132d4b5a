#include "common/ethash/search.hpp"

#include <utility>

#include "algorithms/ethash/ethash.hpp"
#include "common/device/options.hpp"

namespace adit::gpu::ethash {
namespace {

class EthashSearch final : public Search {
public:
    EthashSearch(const algorithms::HashFunction& function, const SearchSetup& setup) : Search(function) {
        const std::string pinned = setup.options.text(hashes_in_flight_option.name);
        add_variants(setup, pinned.empty() ? "4" : pinned);
        // A kernel_file need not have the kernels with 8 hashes in flight.
        if (pinned.empty() && setup.runtime.find_kernel(entry_point("ethash_search_8")) != nullptr) {
            add_variants(setup, "8");
        }
    }

private:
    void add_variants(const SearchSetup& setup, const std::string& in_flight) {
        const std::string entry = in_flight == "4" ? "ethash_search" : "ethash_search_" + in_flight;
        for (SearchVariant& variant : launch_shapes(setup.options)) {
            variant.name = hashes_in_flight_option.name + ("=" + in_flight + " " + variant.name);
            variant.kernels = {require_kernel(setup.runtime, entry),
                               require_kernel(setup.runtime, entry + "_split"), ADIT_BLOCK_THREADS};
            variants.push_back(std::move(variant));
        }
    }
};

}  // namespace

SearchFactory search_factory(const algorithms::HashFunction& function) {
    if (dynamic_cast<const algorithms::Ethash*>(&function) == nullptr) {
        return {};
    }
    return [&function](const SearchSetup& setup) { return std::make_unique<EthashSearch>(function, setup); };
}

}  // namespace adit::gpu::ethash
