#pragma once

#include "rig_file/rig_file.hpp"
#include "support/scratch_folder.hpp"

namespace adit::test {

inline rig_file::Settings load_rig_text(const std::string& text) {
    const ScratchFolder folder;
    return rig_file::load_rig_file(folder.write("rig.yaml", text));
}

/// The message from the file's name on, or "accepted".
inline std::string mistake_in(const std::string& text) {
    try {
        load_rig_text(text);
        return "accepted";
    } catch (const rig_file::Error& error) {
        const std::string message = error.what();
        return message.substr(message.find("rig.yaml"));
    }
}

}  // namespace adit::test
