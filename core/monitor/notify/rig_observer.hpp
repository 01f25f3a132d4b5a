#pragma once

#include "mining/status.hpp"
#include "monitor/notify/event.hpp"

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace adit::monitor {

/// Reads one status after another, and says what in them an owner would want to hear of.
class RigObserver {
public:
    /// Judges every card, hashrate and group of pools that the rig has now.
    std::vector<Finding> examine(const mining::RigStatus& rig, Time now);

    /// Returns the blocks that were found since the last call. The first call returns none.
    std::vector<Event> new_blocks(const mining::RigStatus& rig, Time now);

private:
    /// What the owner has chosen for a card: its algorithm, throttle and clocks.
    using Choices = std::tuple<std::string, int, std::string>;

    struct CardRecord {
        Choices choices;
        std::deque<double> hashrates;  ///< One for each minute in which it mined at its usual rate.
        std::optional<double> usual_hashrate;
        Time next_sample;
        bool is_slow = false;
        std::optional<std::uint64_t> restarts;
        std::deque<Time> recent_restarts;
    };

    static Finding examine_card(const mining::CardStatus& card, const mining::GroupStatus& group,
                                CardRecord& record, Time now);
    static Finding examine_hashrate(const mining::CardStatus& card, const mining::GroupStatus& group,
                                    CardRecord& record, Time now);

    std::map<std::string, CardRecord> cards_;
    std::optional<std::uint64_t> blocks_;
    std::map<std::string, std::uint64_t> blocks_by_card_;
};

}  // namespace adit::monitor
