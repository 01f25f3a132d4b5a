// Lets a test use the first device of one of this build's plugins, as the cases of `adit plugin check` do.
#pragma once

#include "check/runner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace adit::check {

inline std::filesystem::path build_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path().parent_path();
}

inline std::filesystem::path plugin_folder() {
    return build_folder() / ADIT_PLUGIN_SUBDIR;
}

/// Runs the body in this process, and fails or skips the test as it ends.
inline void on_first_device(const std::string& plugin, void (*body)(Session&)) {
    // Compiled kernels are shared with the tests that run the command.
    setenv("XDG_CACHE_HOME", (build_folder() / "tests/cache").c_str(), 1);
    const Runner runner(plugin_folder() / ("adit-" + plugin + ".so"), std::nullopt);
    const Listing listing = runner.list();
    ASSERT_EQ(listing.result.verdict, Verdict::passed) << listing.result.finding;
    const auto usable = std::ranges::find(listing.devices, "", &worker::DeviceInfo::problem);
    if (usable == listing.devices.end()) {
        GTEST_SKIP() << "no usable device: "
                     << (listing.devices.empty() ? listing.result.finding : listing.devices.front().problem);
    }
    const Result result = runner.run({"", "", body}, *usable, {});
    if (result.verdict == Verdict::skipped) {
        GTEST_SKIP() << result.finding;
    }
    EXPECT_EQ(result.verdict, Verdict::passed) << result.finding << '\n' << result.rule;
}

}  // namespace adit::check
