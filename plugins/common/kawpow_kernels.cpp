#include "common/kawpow_kernels.hpp"

#include <adit/plugin.hpp>
#include <algorithm>

namespace adit::gpu::kawpow {
namespace {

// Not counting the next.
constexpr std::size_t kept_programs = 3;

// A height that is only looked at, as in a check, is not worth compiling ahead of.
constexpr unsigned batches_before_next = 8;

}  // namespace

Compiler first_that_works(const adit_host& host, std::vector<NamedCompiler> compilers) {
    return [&host, compilers = std::move(compilers)](const Program& program) mutable {
        for (;; compilers.erase(compilers.begin())) {
            try {
                return compilers.front().compile(program);
            } catch (const sdk::Error& error) {
                if (error.status() != ADIT_UNSUPPORTED || compilers.size() == 1) {
                    throw;
                }
                sdk::log(host, ADIT_LOG_INFO,
                         "KawPow does without " + compilers.front().name + ": " + error.what());
            }
        }
    };
}

SearchKernels Kernels::at(std::uint64_t height) {
    const std::uint64_t period = height / period_blocks;
    try {
        Entry& entry = want(period);
        if (!entry.loaded) {
            entries_.resize(std::min(entries_.size(), kept_programs));
            entry.loaded = entry.compiled.get()();
        }
        if (++entry.batches >= batches_before_next) {
            want(period + 1);
        }
        return *entry.loaded;
    } catch (...) {
        // The cause, such as a lack of memory, may have passed by the next call.
        std::erase_if(entries_, [&](const Entry& entry) { return entry.period == period; });
        throw;
    }
}

Kernels::Entry& Kernels::want(std::uint64_t period) {
    if (const auto found = std::ranges::find(entries_, period, &Entry::period); found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        const auto compile = [this, period] {
            const std::lock_guard lock(compiler_mutex_);
            return compiler_(program_of(period));
        };
        entries_.push_front({period, std::async(std::launch::async, compile)});
    }
    return entries_.front();
}

}  // namespace adit::gpu::kawpow
