// What a family of algorithms gives a GPU. Each family has a folder in plugins/common.
#pragma once

#include <adit/plugin.hpp>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/hash_function.hpp"
#include "common/device/builder.hpp"
#include "common/progpow/compiler.hpp"
#include "common/runtime/runtime.hpp"

namespace adit::gpu {

/// One way to launch a search. The host times them all and picks the fastest.
struct SearchVariant {
    std::string name;
    u32 nonces_per_thread = 1;
    u32 kernel = 0;  ///< Tells the family which of its kernels this is.
    u32 on_missing = ADIT_NONE_MISSING;
};

/// Gives a variant of each named kernel for each nonces_per_thread that the options allow.
std::vector<SearchVariant> launch_variants(const std::vector<std::string>& kernels,
                                           const sdk::Options& options);

/// One algorithm's search on one card.
class Search {
public:
    explicit Search(const algorithms::HashFunction& function) : hash_function(function) {}
    virtual ~Search() = default;

    /// Is called before each dataset is allocated, and throws if the card cannot search it. Returns the
    /// fewest pages that its first chunk may have.
    virtual u32 prepare(const adit_dataset_spec& spec, bool may_be_partial) = 0;

    /// Lists those that the user's options allow, the safest first. There are 8 at most.
    virtual std::vector<SearchVariant> variants(bool is_partial) const = 0;

    /// Gives the kernel for a batch. It may have to wait for a compiler.
    virtual SearchKernel kernel(const SearchVariant& variant, bool is_split, u64 height) = 0;

    /// Gives the kernel the batch's header, and whatever else it needs beyond the rest of the job.
    virtual void complete_job(const adit_batch& batch, SearchJob& job, JobExtra& /*extra*/) const {
        std::memcpy(job.header, batch.header, sizeof job.header);
    }

    /// Returns null if the dataset is a DAG. It is called after prepare().
    virtual const Builder* own_builder() const { return nullptr; }

    /// Whether a compiler runs in the background, or is about to.
    virtual bool is_compiling() const { return false; }

    const algorithms::HashFunction& hash_function;
};

/// Compiles one of ADIT_KERNEL_MODULES in Kernels.cmake. Throws ADIT_UNSUPPORTED if the card cannot have it.
using LoadModule = std::function<Module(const std::string& name)>;

/// How a plugin makes the kernels that a card gets only once it mines their algorithm.
struct Compilers {
    progpow::FindCompiler progpow;
    LoadModule load_module;
};

/// What a plugin gives the families when it opens a card.
struct SearchSetup {
    const adit_host& host;
    Runtime& runtime;
    const sdk::Options& options;
    const progpow::FindCompiler& find_compiler;
    const LoadModule& load_module;
};

/// Makes an algorithm's search. A family gives an empty one for an algorithm that it cannot hash.
using SearchFactory = std::function<std::unique_ptr<Search>(const SearchSetup&)>;

/// Names the algorithms of the table that some family can hash. The list ends in a null.
const char* const* algorithm_names();

/// Makes the search of each of those algorithms, and keys it by the algorithm's name.
std::map<std::string, std::unique_ptr<Search>> make_searches(const SearchSetup& setup);

}  // namespace adit::gpu
