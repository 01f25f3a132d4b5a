// The flags of T-Rex, lolMiner, Rigel, TeamRedMiner and XMRig that Adit lacks, and what it says to each.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace adit::app {

/// A flag without which Adit earns the same and runs as safely, so it mines on after a word of explanation.
struct NeedlessFlag {
    std::string_view names;  ///< With commas between them.
    bool takes_value;
    const char* reason;
};

std::span<const NeedlessFlag> needless_flags();

/// Says what to use in place of any other such flag. To ignore one would do what its owner does not expect.
std::optional<std::string_view> advice_for_flag(std::string_view flag);

}  // namespace adit::app
