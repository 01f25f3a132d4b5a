#include "rig_file/key_hints.hpp"

#include "base/text.hpp"
#include "rig_file/nearest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace adit::rig_file {
namespace {

/// A key that owners often put in the wrong map, or know by another name.
struct KnownKey {
    std::string_view key;
    std::string_view other_names;  ///< Each is between spaces.
    std::string_view place;
};

constexpr std::string_view at_top = "at the top level, with no indentation";
constexpr std::string_view in_pool = "in a pool, under 'pools'";
constexpr std::string_view in_rule = "in a rule, under 'devices'";
constexpr std::string_view in_control = "under 'control' in a rule of 'devices'";

constexpr auto known_keys = std::to_array<KnownKey>({
    {"algorithm", " algo coin ", at_top},
    {"pools", " pool ", at_top},
    {"devices", " gpus cards ", at_top},
    {"schedule", "", at_top},
    {"thermal", "", at_top},
    {"healing", " watchdog ", at_top},
    {"api", "", at_top},
    {"log", " logging ", at_top},
    {"url", " pool server host port ", in_pool},
    {"user", " wallet address account login username ", in_pool},
    {"worker", " rig rig_id rig_name worker_name ", in_pool},
    {"password", " pass ", in_pool},
    {"proxy", " socks5 ", in_pool},
    {"enabled", "", in_rule},
    {"backend", "", in_rule},
    {"throttle", " intensity ", in_rule},
    {"control", " overclock oc ", in_rule},
    {"pci", " bus index ", "under 'match' in a rule of 'devices'"},
    {"power_limit", " pl ", in_control},
    {"core_clock", " cclk ", in_control},
    {"memory_clock", " mclk ", in_control},
    {"core_offset", " coff ", in_control},
    {"memory_offset", " moff ", in_control},
    {"fan", " fan_speed ", in_control},
    {"pause_at", " tstop temp_limit temperature_limit ", "under 'thermal'"},
    {"resume_at", " tstart temp_resume temperature_start ", "under 'thermal'"},
    {"file", " log_file logfile log_path ", "under 'log'"},
    {"bind", " api_bind api_port port ", "under 'api'"},
});

std::string did_you_mean(std::string_view key) {
    return fmt::format("did you mean '{}'?", key);
}

}  // namespace

std::string hint_for_key(std::string_view key, const std::vector<std::string>& keys_here) {
    std::string word = lower_case(key);
    std::ranges::replace(word, '-', '_');
    const auto is_here = [&](std::string_view name) { return std::ranges::count(keys_here, name) > 0; };
    if (const std::size_t dot = word.find('.'); dot != std::string::npos && is_here(word.substr(0, dot))) {
        return fmt::format("a dot does not nest keys: write '{}:', and the rest indented on the next line.",
                           word.substr(0, dot));
    }
    const KnownKey* elsewhere = nullptr;
    for (const KnownKey& known : known_keys) {
        if (known.key == word || known.other_names.find(' ' + word + ' ') != std::string_view::npos) {
            if (is_here(known.key)) {
                return did_you_mean(known.key);
            }
            elsewhere = elsewhere == nullptr ? &known : elsewhere;
        }
    }
    if (elsewhere != nullptr) {
        return elsewhere->key == word ? fmt::format("it belongs {}.", elsewhere->place)
                                      : fmt::format("write '{}' {}.", elsewhere->key, elsewhere->place);
    }
    const std::string meant = nearest(word, keys_here);
    return meant.empty() ? meant : did_you_mean(meant);
}

}  // namespace adit::rig_file
