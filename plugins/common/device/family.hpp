// What a family of algorithms gives a GPU. Each family has a folder in plugins/common.
#pragma once

#include <adit/plugin.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/hash_function.hpp"
#include "common/progpow/compiler.hpp"
#include "common/runtime/runtime.hpp"

namespace adit::gpu {

/// One way to launch a search. The host times them all and picks the fastest.
struct SearchVariant {
    std::string name;
    u32 nonces_per_thread = 1;
    SearchKernels kernels;  ///< Empty in a family whose kernels depend on the height.
};

/// Gives a variant, without kernels, for each nonces_per_thread that the options allow.
std::vector<SearchVariant> launch_shapes(const sdk::Options& options);

/// One algorithm's search on one card.
class Search {
public:
    explicit Search(const algorithms::HashFunction& function) : hash_function(function) {}
    virtual ~Search() = default;

    /// Is called before each dataset is allocated, and throws if the card cannot search it. Returns the
    /// most chunks that the option dataset_chunks may split it into.
    virtual u32 prepare(const adit_dataset_spec& /*spec*/) { return ADIT_MAX_CHUNKS; }

    /// Gives the kernels for a batch. It may have to wait for a compiler.
    virtual SearchKernels kernels(const SearchVariant& variant, u64 /*height*/) { return variant.kernels; }

    const algorithms::HashFunction& hash_function;
    std::vector<SearchVariant> variants;  ///< Those that the user's options allow, the safest first.
};

/// What a plugin gives the families when it opens a card.
struct SearchSetup {
    Runtime& runtime;
    const sdk::Options& options;
    const progpow::FindCompiler& find_compiler;
};

/// Makes an algorithm's search. A family gives an empty one for an algorithm that it cannot hash.
using SearchFactory = std::function<std::unique_ptr<Search>(const SearchSetup&)>;

/// Names the algorithms of the table that some family can hash. The list ends in a null.
const char* const* algorithm_names();

/// Makes the search of each of those algorithms, and keys it by the algorithm's name.
std::map<std::string, std::unique_ptr<Search>> make_searches(const SearchSetup& setup);

}  // namespace adit::gpu
