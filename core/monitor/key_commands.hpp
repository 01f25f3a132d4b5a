#pragma once

#include "mining/status.hpp"

#include <string>
#include <string_view>

namespace adit::monitor {

/// Turns the keys that the owner presses into commands for the rig.
class KeyCommands {
public:
    explicit KeyCommands(mining::RigControl& rig) : rig_(rig) {}

    /// Takes what was typed within a moment. Pasted text and the codes of special keys do nothing.
    void take(std::string_view keys);

    /// Returns the line that lists the keys, or the question that waits for an answer.
    std::string prompt(const mining::RigStatus& status) const;
    bool is_asking() const { return question_ != Question::none; }

private:
    enum class Question { none, quit, which_group };

    void take(char key);
    void resume();
    void switch_pool(const mining::RigStatus& status, std::size_t group);

    mining::RigControl& rig_;
    Question question_ = Question::none;
};

}  // namespace adit::monitor
