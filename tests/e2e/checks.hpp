#pragma once

#include "support/process.hpp"
#include "support/scripted_pool.hpp"

#include <gtest/gtest.h>

namespace adit::test {

inline constexpr std::uint64_t epoch_blocks = 30'000;

inline bool has_gpu() {
    return run({{"devices", "--json"}}).out.find("\"mines\":true") != std::string::npos;
}

inline void expect_no_bad_share(const ScriptedPool& pool) {
    for (const JudgedShare& share : pool.record().shares) {
        EXPECT_TRUE(share.judgement == Judgement::valid || share.judgement == Judgement::stale)
            << share.problem;
    }
}

/// Dead, whether or not anyone has reaped it.
inline bool is_gone(pid_t process) {
    const std::string status = read_file("/proc/" + std::to_string(process) + "/status");
    return status.empty() || status.find("zombie") != std::string::npos;
}

[[nodiscard]] inline bool wait_for_new_shares(const Process& miner, const std::string& label,
                                              std::size_t count = 2) {
    const std::string line = label + ": share accepted";
    return miner.wait_for_text(line, count_occurrences(miner.err(), line) + count);
}

}  // namespace adit::test
