#pragma once

#include "supervisor/cards.hpp"

#include <sys/types.h>

namespace adit::supervisor {

/// Runs the owner's command when a card needs a person. It is never waited for.
class AlarmCommand {
public:
    /// The facts go in variables, so no text of a plugin's can become an argument.
    void run(const std::vector<std::string>& command, std::string_view event, const Card& card,
             const std::string& reason);

    /// Logs those that have ended badly.
    void reap();

private:
    std::vector<pid_t> running_;
};

}  // namespace adit::supervisor
