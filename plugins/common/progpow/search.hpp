// ProgPoW's search, whose kernels are compiled anew for each period.
#pragma once

#include <future>
#include <list>
#include <utility>

#include "common/device/family.hpp"
#include "common/progpow/compiler.hpp"

namespace adit::gpu::progpow {

/// The factory is empty unless the function is a ProgPoW variant.
SearchFactory search_factory(const algorithms::HashFunction& function);

/// The compiled programs of one variant on one card. The next period's is compiled in the background, or the
/// next two if a period is one block. The last few are kept in case the chain steps back.
class PeriodKernels {
public:
    using Compile = decltype(Compiler::compile);

    PeriodKernels(const Parameters& parameters, Compile compile)
        : parameters_(parameters), compile_(std::move(compile)) {}

    /// Gives the kernel for a height, and waits if its program is not compiled yet. Throws what compiling or
    /// loading threw.
    std::shared_ptr<void> at(std::uint64_t height, const KernelForm& form);

    /// Whether a later period's program is being compiled, or will be in a few batches.
    bool is_compiling() const;

private:
    struct Entry {
        std::uint64_t period;
        KernelForm form;
        std::future<Loader> compiled;
        std::shared_ptr<void> loaded;
        std::uint64_t batches = 0;
    };

    /// Moves the entry to the front, and starts to compile it if it is new.
    Entry& request(std::uint64_t period, const KernelForm& form);
    void drop_old_periods();

    Parameters parameters_;
    Compile compile_;
    std::list<Entry> entries_;  ///< The latest requested comes first. Dropping one waits for its compilation.
};

}  // namespace adit::gpu::progpow
