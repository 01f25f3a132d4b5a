#include "monitor/notify/trouble_tracker.hpp"

#include "monitor/notify/chat_text.hpp"

#include <algorithm>
#include <utility>

namespace adit::monitor {

using namespace std::chrono_literals;

std::vector<Event> TroubleTracker::follow(const std::vector<Finding>& findings, Time now, Duration elapsed,
                                          Duration delay) {
    std::vector<Event> events;
    std::map<Subject, Record> kept;
    for (const Finding& finding : findings) {
        kept.insert(records_.extract(finding.subject));
        Record& record = kept[finding.subject];
        std::optional<Event> event;
        if (finding.health == Finding::Health::in_trouble) {
            event = add_trouble(record, finding, now, elapsed, delay);
        } else if (finding.health == Finding::Health::well) {
            event = add_calm(record, finding, now, elapsed);
        }
        if (event) {
            events.push_back(std::move(*event));
        }
    }
    for (const auto& [subject, record] : std::exchange(records_, std::move(kept))) {
        if (record.since) {
            events.push_back(
                {Event::Type::ended, subject, subject.name + " is no longer part of the rig", now});
        }
    }
    return events;
}

std::optional<Event> TroubleTracker::add_trouble(Record& record, const Finding& finding, Time now,
                                                 Duration elapsed, Duration delay) {
    record.calm = {};
    if (finding.kind == record.told_kind) {
        record.untold = {};
        return std::nullopt;
    }
    record.untold += elapsed;
    // A return to a kind that was told before must last longer, or two kinds could take turns for ever.
    constexpr int longest_in_delays = 16;
    if (record.untold < (record.kinds_told.contains(finding.kind) ? longest_in_delays * delay : delay)) {
        return std::nullopt;
    }
    if (!record.since) {
        record.since = now - record.untold;
        if (record.last_end < now - 1h) {
            record.relapses.reset();
        }
        record.calm_needed = record.relapses.next(delay, longest_in_delays * delay);
    }
    record.untold = {};
    record.told_kind = finding.kind;
    record.kinds_told.insert(finding.kind);
    return Event{Event::Type::trouble, finding.subject, finding.text, now};
}

std::optional<Event> TroubleTracker::add_calm(Record& record, const Finding& finding, Time now,
                                              Duration elapsed) {
    record.untold = std::max(record.untold - elapsed / 4, Duration{});
    record.calm += elapsed;
    if (!record.since || record.calm < record.calm_needed) {
        return std::nullopt;
    }
    const Duration lasted = now - record.calm - *record.since;
    record = {.relapses = record.relapses, .last_end = now};
    return Event{Event::Type::ended, finding.subject,
                 finding.text + ", after " + span_text(lasted) + " of trouble", now};
}

}  // namespace adit::monitor
