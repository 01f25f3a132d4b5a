#include "monitor/key_commands.hpp"

#include "base/log.hpp"
#include "base/text.hpp"
#include "monitor/status_values.hpp"

#include <algorithm>
#include <utility>

namespace adit::monitor {

void KeyCommands::take(std::string_view keys) {
    constexpr std::size_t most_by_hand = 2;
    if (keys.size() > most_by_hand || (keys.size() > 1 && keys.front() == '\033')) {
        return;
    }
    for (const char key : lower_case(keys)) {
        take(key);
    }
}

void KeyCommands::take(char key) {
    const mining::RigStatus status = rig_.snapshot();
    const Question question = std::exchange(question_, Question::none);
    if (question == Question::quit) {
        if (key == 'y') {
            rig_.stop();
        }
    } else if (question == Question::which_group) {
        if (const auto group = static_cast<std::size_t>(key - '1'); group < status.groups.size()) {
            switch_pool(status, group);
        }
    } else if (key == 'p') {
        rig_.set_rig_paused(true);
    } else if (key == 'r') {
        resume();
    } else if (key == 's' && status.groups.size() == 1) {
        switch_pool(status, 0);
    } else if (key == 's' || key == 'q') {
        question_ = key == 's' ? Question::which_group : Question::quit;
    }
}

void KeyCommands::resume() {
    rig_.set_rig_paused(false);
    for (const mining::CardStatus& card : rig_.snapshot().devices) {
        if (card.is_paused_alone || has_failed(card)) {
            rig_.set_paused(card.label, false);
        }
    }
}

// It goes on from the pool that was last asked for if that one is dead, or the key could never get past it.
void KeyCommands::switch_pool(const mining::RigStatus& status, std::size_t group) {
    const std::vector<mining::PoolStatus>& list = status.groups[group].pools;
    if (list.size() < 2) {
        log::info("{} has no other pool to switch to", status.groups[group].name);
        return;
    }
    const auto preferred =
        std::ranges::find_if(list, &pools::PoolCondition::is_preferred, &mining::PoolStatus::condition);
    std::size_t next = (static_cast<std::size_t>(preferred - list.begin()) + 1) % list.size();
    if (next == status.groups[group].live_pool) {
        next = (next + 1) % list.size();
    }
    log::info("switching to {} on request", list[next].name);
    rig_.prefer_pool(group, next, [name = list[next].name](const std::string& failure) {
        if (!failure.empty()) {
            log::warning("could not switch to {}: {}. It ranks first now, and Adit keeps trying it", name,
                         failure);
        }
    });
}

std::string KeyCommands::prompt(const mining::RigStatus& status) const {
    if (question_ == Question::quit) {
        return "Stop mining and quit? Press y, or any other key to mine on.";
    }
    if (question_ == Question::which_group) {
        std::vector<std::string> choices;
        choices.reserve(status.groups.size());
        for (const mining::GroupStatus& group : status.groups) {
            choices.push_back(fmt::format("[{}] {}", choices.size() + 1, group.name));
        }
        return "Switch the pool of: " + joined(choices, "  ");
    }
    return "[p] pause  [r] resume and retry  [s] switch pool  [q] quit";
}

}  // namespace adit::monitor
