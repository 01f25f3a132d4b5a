#include "rig_file/nearest.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace adit::rig_file {
namespace {

std::size_t letters_in(std::string_view word) {
    return static_cast<std::size_t>(std::ranges::count_if(word, is_alphanumeric));
}

/// A short or long form of a name, such as "algo" or "username", counts as one edit. The real number of edits
/// breaks a tie.
std::pair<std::size_t, std::size_t> distance_between(const std::string& word, const std::string& name) {
    const std::size_t edits = edit_distance(word, name);
    const bool part =
        std::min(letters_in(word), letters_in(name)) >= 3 &&
        (name.find(word) != std::string::npos || word.starts_with(name) || word.ends_with(name));
    return {part ? std::min<std::size_t>(edits, 1) : edits, edits};
}

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            std::size_t& cell = table[i][j];
            if (i == 0 || j == 0) {
                cell = i + j;
                continue;
            }
            const std::size_t replaced = table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            cell = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1, replaced});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cell = std::min(cell, table[i - 2][j - 2] + 1);
            }
        }
    }
    return table.back().back();
}

std::string nearest(std::string_view word, const std::vector<std::string>& names) {
    constexpr std::size_t longest = 64;
    const std::string typed = lower_case(word.substr(0, longest));
    const auto best = std::ranges::min_element(
        names, {}, [&](const std::string& name) { return distance_between(typed, lower_case(name)); });
    // With more than a third of its letters changed, it is another word.
    const bool is_near =
        best != names.end() && 3 * distance_between(typed, lower_case(*best)).first <= letters_in(typed);
    return is_near ? *best : std::string();
}

}  // namespace adit::rig_file
