// The compiled KawPow programs of a card. The program changes every three blocks, so the next is compiled in
// the background, and the last ones are kept in case the chain steps back.
#pragma once

#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "common/kawpow_program.hpp"
#include "common/runtime.hpp"

namespace adit::gpu::kawpow {

/// Any thread, one call at a time.
using Compiler = std::function<SearchKernels(const Program&)>;

struct NamedCompiler {
    std::string name;  ///< for the log
    Compiler compile;
};

/// Uses the first of these until it throws ADIT_UNSUPPORTED, and then the next. There is at least one.
Compiler first_that_works(const adit_host& host, std::vector<NamedCompiler> compilers);

class Kernels {
public:
    explicit Kernels(Compiler compiler) : compiler_(std::move(compiler)) {}

    /// Waits only for a program that was not foreseen or is not ready. Throws what the compiler threw.
    SearchKernels at(std::uint64_t height);

private:
    struct Entry {
        std::uint64_t period;
        std::shared_future<SearchKernels> kernels;
        std::uint64_t batches = 0;
    };

    std::shared_future<SearchKernels> want(std::uint64_t period);

    Compiler compiler_;
    std::mutex compiler_mutex_;
    std::list<Entry> entries_;  ///< the latest wanted first; dropping one waits for its compilation
};

}  // namespace adit::gpu::kawpow
