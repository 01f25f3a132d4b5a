#include "common/device/family.hpp"

#include "algorithms/algorithm.hpp"
#include "common/autolykos/search.hpp"
#include "common/device/options.hpp"
#include "common/ethash/search.hpp"
#include "common/fishhash/search.hpp"
#include "common/progpow/search.hpp"

namespace adit::gpu {
namespace {

struct ServedAlgorithm {
    std::string name;
    SearchFactory make_search;
};

const std::vector<ServedAlgorithm>& served_algorithms() {
    static const auto served = [] {
        std::vector<ServedAlgorithm> list;
        for (const algorithms::HashFunction* function : algorithms::hash_functions()) {
            for (const auto family : {ethash::search_factory, progpow::search_factory,
                                      fishhash::search_factory, autolykos::search_factory}) {
                if (const SearchFactory factory = family(*function)) {
                    list.push_back({std::string(function->name()), factory});
                }
            }
        }
        return list;
    }();
    return served;
}

}  // namespace

const char* const* algorithm_names() {
    static const auto names = [] {
        std::vector<const char*> list;
        for (const ServedAlgorithm& algorithm : served_algorithms()) {
            list.push_back(algorithm.name.c_str());
        }
        list.push_back(nullptr);
        return list;
    }();
    return names.data();
}

std::map<std::string, std::unique_ptr<Search>> make_searches(const SearchSetup& setup) {
    std::map<std::string, std::unique_ptr<Search>> searches;
    for (const ServedAlgorithm& algorithm : served_algorithms()) {
        searches[algorithm.name] = algorithm.make_search(setup);
    }
    return searches;
}

std::vector<SearchVariant> launch_variants(const std::vector<std::string>& kernels,
                                           const sdk::Options& options) {
    const adit_option_info& option = nonces_per_thread_option;
    const auto choices = options.text(option.name).empty() ? std::vector<u32>{1, 4}
                                                           : std::vector{bounded_integer(options, option)};
    std::vector<SearchVariant> variants;
    for (u32 kernel = 0; kernel < kernels.size(); ++kernel) {
        for (const u32 nonces : choices) {
            variants.push_back(
                {kernels[kernel] + ' ' + option.name + '=' + std::to_string(nonces), nonces, kernel});
        }
    }
    return variants;
}

}  // namespace adit::gpu
