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
    std::string rig_file() const {
        return settings + "\ndevices:\n- {match: {name: '*'}, enabled: false}\n" +
               "- {match: {vendor: fixture}, enabled: true}\n" + rules;
    }

    Command command(std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), {"-c", "rig.yaml", "--plugin-dir", fixture_folder("working")});
        return {.arguments = std::move(arguments),
                .environment = {{"native_cards", native_cards},
                                {"portable_cards", portable_cards},
                                {"ASAN_OPTIONS", "handle_segv=0"},
                                {"TSAN_OPTIONS", "handle_segv=0 halt_on_error=1"}},
                .files = {{"rig.yaml", rig_file()}}};
    }

    Command mine(const std::string& url) const { return command({"mine", "--algo", "ethash", "-P", url}); }
};

inline std::string card_address(std::size_t number) {
    return "0000:" + std::to_string(10 + number) + ":00.0";
}

inline std::string card_addresses(std::size_t count) {
    std::string addresses;
    for (std::size_t number = 0; number < count; ++number) {
        addresses += card_address(number) + " ";
    }
    return addresses;
}

/// A rule that gives options, as in "fault: crash", to one of card_addresses().
inline std::string options_for(std::size_t number, const std::string& options) {
    return "- {match: {pci: '" + card_address(number) + "'}, options: {" + options + "}}\n";
}

}  // namespace adit::test

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(::testing::IsNotSubstring, part, text)
