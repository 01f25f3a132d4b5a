#include "monitor/notify/notifier.hpp"

#include <algorithm>

namespace adit::monitor {

using namespace std::chrono_literals;

Notifier::Notifier(Clock& clock, Poster poster, StatusReader read_status)
    : clock_(clock),
      poster_(std::move(poster)),
      read_status_(std::move(read_status)),
      timer_(clock),
      exit_timer_(clock) {}

void Notifier::configure(const std::vector<rig_file::NotifyTarget>& targets) {
    std::list<Destination> kept;
    for (const rig_file::NotifyTarget& target : targets) {
        const auto same = std::ranges::find_if(
            destinations_, [&](const Destination& each) { return each.outbox.target().url == target.url; });
        if (same != destinations_.end()) {
            kept.splice(kept.end(), destinations_, same);
        } else {
            kept.emplace_back(clock_, poster_);
        }
        kept.back().outbox.configure(kept.size() - 1, target);
    }
    destinations_ = std::move(kept);
    if (destinations_.empty()) {
        observer_.reset();
        timer_.cancel();
    } else if (!observer_) {
        // Blocks that were found before now are no news.
        observer_.emplace().new_blocks(read_status_(), clock_.now());
        timer_.start(1s, [this] { look(); });
    }
}

void Notifier::look() {
    // Trouble is counted in looks, so a computer that was suspended does not wake up to old alarms.
    constexpr auto interval = 1s;
    timer_.start(interval, [this] { look(); });
    const Time now = clock_.now();
    const mining::RigStatus status = read_status_();
    const std::vector<Finding> findings = observer_->examine(status, now);
    const std::vector<Event> blocks = observer_->new_blocks(status, now);
    for (auto& [tracker, outbox] : destinations_) {
        for (Event& event : tracker.follow(findings, now, interval, outbox.target().delay)) {
            outbox.add(std::move(event));
        }
        for (const Event& block : blocks) {
            outbox.add(block);
        }
    }
}

void Notifier::announce_exit(const std::string& text, std::function<void()> on_done) {
    timer_.cancel();
    for (Destination& each : destinations_) {
        each.outbox.add({Event::Type::exit, {}, text, clock_.now()});
        each.outbox.hurry();
    }
    finish_by(clock_.now() + 10s, std::move(on_done));
}

void Notifier::finish_by(Time deadline, std::function<void()> on_done) {
    const auto is_busy = [&](const Destination& each) { return each.outbox.has_message_by(deadline); };
    if (clock_.now() >= deadline || std::ranges::none_of(destinations_, is_busy)) {
        on_done();
    } else {
        exit_timer_.start(50ms, [this, deadline, on_done] { finish_by(deadline, on_done); });
    }
}

}  // namespace adit::monitor
