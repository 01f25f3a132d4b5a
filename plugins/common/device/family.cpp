#include "common/device/family.hpp"

#include "algorithms/algorithm.hpp"
#include "common/device/options.hpp"
#include "common/ethash/search.hpp"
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
            for (const auto family : {ethash::search_factory, progpow::search_factory}) {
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

std::vector<SearchVariant> launch_shapes(const sdk::Options& options) {
    const adit_option_info& option = nonces_per_thread_option;
    const auto shape = [&](std::int64_t nonces) {
        return SearchVariant{option.name + ("=" + std::to_string(nonces)), static_cast<u32>(nonces)};
    };
    if (options.text(option.name).empty()) {
        return {shape(1), shape(4)};
    }
    return {shape(bounded_integer(options, option))};
}

}  // namespace adit::gpu
