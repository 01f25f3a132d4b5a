// Lets a test use the first device of one of this build's plugins, as the cases of `adit plugin check` do.
//
// ADIT_TEST_PLUGIN_DIR  the folder of plugins, in place of the build's
// ADIT_TEST_OPTIONS     device options, as KEY=VALUE,KEY=VALUE
#pragma once

#include "check/runner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

namespace adit::check {

inline std::filesystem::path build_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path().parent_path();
}

inline std::filesystem::path plugin_folder() {
    const char* const chosen = std::getenv("ADIT_TEST_PLUGIN_DIR");
    return chosen != nullptr ? chosen : build_folder() / ADIT_PLUGIN_SUBDIR;
}

inline Options options_from_environment() {
    const char* const list = std::getenv("ADIT_TEST_OPTIONS");
    std::istringstream stream(list == nullptr ? "" : list);
    Options options;
    for (std::string key; std::getline(stream, key, '=');) {
        std::getline(stream, options[key], ',');
    }
    return options;
}

/// Runs the body in this process, and fails or skips the test as it ends.
inline void on_first_device(const std::string& plugin, void (*body)(Session&)) {
    // Compiled kernels are shared with the tests that run the command.
    setenv("XDG_CACHE_HOME", (build_folder() / "tests/cache").c_str(), 1);
    const Runner runner(plugin_folder() / ("adit-" + plugin + ".so"), std::nullopt);
    const Listing listing = runner.list();
    ASSERT_EQ(listing.result.verdict, Verdict::passed) << listing.result.finding;
    const Options options = options_from_environment();
    for (const auto& [name, value] : options) {
        if (std::ranges::count(listing.plugin.options, name, &worker::OptionInfo::name) == 0) {
            GTEST_SKIP() << "the plugin has no option " << name;
        }
    }
    const auto usable = std::ranges::find(listing.devices, "", &worker::DeviceInfo::problem);
    if (usable == listing.devices.end()) {
        GTEST_SKIP() << "no usable device: "
                     << (listing.devices.empty() ? listing.result.finding : listing.devices.front().problem);
    }
    const Result result = runner.run({"", "", body}, *usable, options);
    if (result.verdict == Verdict::skipped) {
        GTEST_SKIP() << result.finding;
    }
    EXPECT_EQ(result.verdict, Verdict::passed) << result.finding << '\n' << result.rule;
}

}  // namespace adit::check
