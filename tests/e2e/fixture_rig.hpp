// Command lines for a rig of imaginary cards.
#pragma once

#include "support/process.hpp"

namespace adit::test {

inline std::string fixture_folder(const std::string& kind) {
    return adit_binary().parent_path().parent_path() / "tests" / ("plugins-" + kind);
}

struct FixtureRig {
    std::string native_cards = "0000:01:00.0";
    std::string portable_cards;
    std::string rules;     ///< entries of `devices`
    std::string settings;  ///< other keys of the rig file

    /// Real GPUs stay out of it.
    Command command(std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), {"-c", "rig.yaml", "--plugin-dir", fixture_folder("working")});
        return {.arguments = std::move(arguments),
                .environment = {{"native_cards", native_cards},
                                {"portable_cards", portable_cards},
                                {"ASAN_OPTIONS", "handle_segv=0"}},
                .files = {{"rig.yaml", settings +
                                           "\ndevices:\n- {match: {name: '*'}, enabled: false}\n"
                                           "- {match: {vendor: fixture}, enabled: true}\n" +
                                           rules}}};
    }

    Command mine(const std::string& url) const { return command({"mine", "--algo", "ethash", "-P", url}); }
};

}  // namespace adit::test

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(::testing::IsNotSubstring, part, text)
