// ProgPoW's search, whose kernels are compiled anew for each period.
#pragma once

#include <future>
#include <list>
#include <optional>
#include <utility>

#include "common/device/family.hpp"
#include "common/progpow/compiler.hpp"

namespace adit::gpu::progpow {

/// The factory is empty unless the function is a ProgPoW variant.
SearchFactory search_factory(const algorithms::HashFunction& function);

/// The compiled programs of one variant on one card. The next period's is compiled in the background, and the
/// last few are kept in case the chain steps back.
class PeriodKernels {
public:
    PeriodKernels(const Parameters& parameters, Compiler compiler)
        : parameters_(parameters), compiler_(std::move(compiler)) {}

    /// Gives the kernels for a height, and waits if its program is not compiled yet. Throws what compiling
    /// or loading threw.
    SearchKernels at(std::uint64_t height);

private:
    struct Entry {
        std::uint64_t period;
        std::future<Loader> compiled;
        std::optional<SearchKernels> loaded;
        std::uint64_t batches = 0;
    };

    /// Moves the period's entry to the front, and starts to compile it if it is new.
    Entry& request(std::uint64_t period);

    Parameters parameters_;
    Compiler compiler_;
    std::list<Entry> entries_;  ///< The latest requested comes first. Dropping one waits for its compilation.
};

}  // namespace adit::gpu::progpow
