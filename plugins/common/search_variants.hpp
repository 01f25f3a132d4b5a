// The ways in which a card can search.
#pragma once

#include <adit/plugin.hpp>
#include <string>
#include <vector>

#include "common/options.hpp"
#include "common/runtime.hpp"

namespace adit::gpu {

struct SearchVariant {
    std::string name;
    u32 nonces_per_thread = 1;
    SearchKernels kernels;  ///< none for KawPow, whose kernels depend on the height
};

/// Both give those that the options leave, the safest first. They throw ADIT_INVALID_ARGUMENT if that is
/// none.
std::vector<SearchVariant> kawpow_variants(const sdk::Options& options);
std::vector<SearchVariant> ethash_variants(const sdk::Options& options, Runtime& runtime);

}  // namespace adit::gpu
