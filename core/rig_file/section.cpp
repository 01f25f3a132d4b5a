#include "rig_file/section.hpp"

#include "rig_file/nearest.hpp"
#include "rig_file/text.hpp"

#include <algorithm>

namespace adit::rig_file {

void refuse_unknown_keys(const Field& map, const std::vector<std::string>& names) {
    for (const Field& entry : map.entries()) {
        const std::string& typed = entry.node().key;
        if (std::ranges::find(names, lower_case(typed)) == names.end()) {
            map.fail_at(entry, "unknown key " + quoted_word(typed) + "; did you mean '" +
                                   nearest(typed, names) + "'? The keys here are " + joined(names));
        }
    }
}

}  // namespace adit::rig_file
