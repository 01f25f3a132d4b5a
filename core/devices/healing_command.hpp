#pragma once

#include "base/clock.hpp"
#include "devices/cards.hpp"

#include <sys/types.h>

namespace adit::devices {

/// Runs the owner's command when a card needs a person. It is never waited for.
class HealingCommand {
public:
    explicit HealingCommand(Clock& clock) : timer_(clock) {}

    /// The facts go in variables, so no text of a plugin's can become an argument.
    void run(const std::vector<std::string>& command, std::string_view event, const Card& card,
             const std::string& reason);

private:
    /// Logs those that have ended badly.
    void reap();

    std::vector<pid_t> running_;
    Timer timer_;
};

}  // namespace adit::devices
