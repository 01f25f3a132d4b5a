#include "rig_file/algorithm_names.hpp"

#include "base/text.hpp"
#include "rig_file/field.hpp"
#include "rig_file/nearest.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace adit::rig_file {
namespace {

using algorithms::Algorithm;

/// What NiceHash, XMRig, SRBMiner and others call an algorithm, as plain() leaves it.
constexpr auto other_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"daggerhashimoto", "ethash"},
    {"kawpowrvn", "kawpow"},
    {"progpowzano", "progpowz"},
    {"progpowtelestai", "meraki"},
    {"autolykos", "autolykos2"},
    {"autolykosv2", "autolykos2"},
});

std::string plain(std::string_view word) {
    std::string letters = lower_case(word);
    std::erase_if(letters, [](char c) { return std::string_view(" -_/").find(c) != std::string_view::npos; });
    return letters;
}

}  // namespace

std::vector<Coin> coins() {
    std::vector<Coin> found;
    for (const algorithms::Row& row : algorithms::table()) {
        for (const algorithms::Blockchain& chain : row.chains) {
            found.push_back({Algorithm(row), &chain});
        }
    }
    return found;
}

std::optional<Coin> find_coin(std::string_view word) {
    std::vector<Coin> named = coins();
    std::erase_if(named, [wanted = plain(word)](const Coin& coin) {
        return plain(coin.chain->coin) != wanted && plain(coin.chain->name) != wanted;
    });
    return named.size() == 1 ? std::optional(named.front()) : std::nullopt;
}

std::optional<Algorithm> find_algorithm(std::string_view word) {
    const std::string wanted = plain(word);
    for (const algorithms::Row& row : algorithms::table()) {
        if (plain(row.name) == wanted) {
            return Algorithm(row);
        }
    }
    for (const auto& [other, ours] : other_names) {
        if (other == wanted) {
            return Algorithm::find(ours);
        }
    }
    const auto coin = find_coin(word);
    return coin ? std::optional(coin->algorithm) : std::nullopt;
}

std::string algorithm_mistake(std::string_view word) {
    if (word.find('+') != std::string_view::npos) {
        return "a card mines one algorithm at a time, so name only the first";
    }
    std::vector<std::string> names;
    for (const algorithms::Row& row : algorithms::table()) {
        names.emplace_back(row.name);
    }
    // A wrong algorithm wastes every share, so only a slip of one letter gets a suggestion.
    const std::string meant = nearest(word, names);
    const bool is_slip =
        !meant.empty() && edit_distance(lower_case(word), meant) == 1 && !meant.starts_with(lower_case(word));
    return quoted_word(word) + " is not one of " + joined(names) + "; " +
           (is_slip ? "did you mean '" + meant + "'?" : "`adit algorithms` lists their coins");
}

}  // namespace adit::rig_file
