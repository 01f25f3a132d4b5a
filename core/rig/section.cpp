#include "rig/section.hpp"

#include "rig/nearest.hpp"
#include "rig/text.hpp"

#include <algorithm>

namespace adit::rig {

void refuse_unknown_keys(const Field& map, const std::vector<std::string>& names) {
    for (const Field& entry : map.entries()) {
        const std::string& typed = entry.node().key;
        if (std::ranges::find(names, lower_case(typed)) == names.end()) {
            map.fail_at(entry, "unknown key " + quoted_word(typed) + "; did you mean '" +
                                   nearest(typed, names) + "'? The keys here are " + joined(names));
        }
    }
}

}  // namespace adit::rig
