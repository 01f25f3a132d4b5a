// The compiled KawPow programs of a card. The program changes every three blocks, so the next is compiled in
// the background, and the last ones are kept in case the chain steps back.
#pragma once

#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/kawpow_program.hpp"
#include "common/runtime.hpp"

namespace adit::gpu::kawpow {

/// Puts a compiled program on the card. A driver may wait for the pending batches to do that or to unload
/// one, and hold up a cancel meanwhile. So both are left until the program is due, when a new job has ended
/// them.
using Loader = std::function<SearchKernels()>;

/// Any thread, one call at a time.
using Compiler = std::function<Loader(const Program&)>;

struct NamedCompiler {
    std::string name;  ///< for the log
    Compiler compile;
};

/// Uses the first of these until it throws ADIT_UNSUPPORTED, and then the next. There is at least one.
Compiler first_that_works(const adit_host& host, std::vector<NamedCompiler> compilers);

class Kernels {
public:
    explicit Kernels(Compiler compiler) : compiler_(std::move(compiler)) {}

    /// Waits only for a program that was not foreseen or is not ready. Throws what compiling or loading
    /// threw.
    SearchKernels at(std::uint64_t height);

private:
    struct Entry {
        std::uint64_t period;
        std::future<Loader> compiled;
        std::optional<SearchKernels> loaded;
        std::uint64_t batches = 0;
    };

    Entry& want(std::uint64_t period);

    Compiler compiler_;
    std::mutex compiler_mutex_;
    std::list<Entry> entries_;  ///< the latest wanted first; dropping one waits for its compilation
};

}  // namespace adit::gpu::kawpow
