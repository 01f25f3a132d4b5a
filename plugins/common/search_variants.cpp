#include "common/search_variants.hpp"

#include "common/launch.hpp"

namespace adit::gpu {
namespace {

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

}  // namespace

std::vector<SearchVariant> kawpow_variants(const sdk::Options& options) {
    return launch_shapes(options);
}

std::vector<SearchVariant> ethash_variants(const sdk::Options& options, Runtime& runtime) {
    const std::string pinned = options.text(hashes_in_flight_option.name);
    std::vector<SearchVariant> variants;
    for (const std::string& in_flight :
         pinned.empty() ? std::vector<std::string>{"4", "8"} : std::vector{pinned}) {
        const std::string entry = in_flight == "4" ? "ethash_search" : "ethash_search_" + in_flight;
        // A kernel_file need only have the first.
        if (!variants.empty() && runtime.find_kernel(entry_point(entry)) == nullptr) {
            continue;
        }
        for (SearchVariant& variant : launch_shapes(options)) {
            variant.name = hashes_in_flight_option.name + ("=" + in_flight + " " + variant.name);
            variant.kernels = {require_kernel(runtime, entry), require_kernel(runtime, entry + "_split"),
                               ADIT_BLOCK_THREADS};
            variants.push_back(std::move(variant));
        }
    }
    return variants;
}

}  // namespace adit::gpu
