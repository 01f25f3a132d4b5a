#pragma once

#include "base/pacing.hpp"
#include "monitor/notify/event.hpp"

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace adit::monitor {

/// Turns findings, which may change from second to second, into the beginnings and ends of trouble.
///
/// Trouble begins once it has added up to `delay`, against which good time counts a quarter, so a card that
/// fails every other half minute is noticed too. It ends after `delay` without a break. That wait doubles
/// each time the trouble comes back within an hour, so a card that keeps coming and going is soon one long
/// trouble.
class TroubleTracker {
public:
    /// `elapsed` is the time since the last call. A subject that has no finding has left the rig.
    std::vector<Event> follow(const std::vector<Finding>& findings, Time now, Duration elapsed,
                              Duration delay);

private:
    struct Record {
        std::optional<Time> since;  ///< When the present trouble began, if it has been told.
        std::string told_kind;
        std::set<std::string> kinds_told;
        Duration untold{};  ///< The time in trouble of a kind that is not the one last told.
        Duration calm{};
        Duration calm_needed{};
        BackOff relapses;
        Time last_end = Time::min();
    };

    static std::optional<Event> add_trouble(Record& record, const Finding& finding, Time now,
                                            Duration elapsed, Duration delay);
    static std::optional<Event> add_calm(Record& record, const Finding& finding, Time now, Duration elapsed);

    std::map<Subject, Record> records_;
};

}  // namespace adit::monitor
