#include "mining/rate_meter.hpp"

#include <algorithm>

namespace adit::mining {

using namespace std::chrono_literals;

void RateMeter::record(std::uint64_t hashes, Time time) {
    total_ += hashes;
    if (marks_.size() > 1 && time - marks_[marks_.size() - 2].time < 100ms) {
        marks_.pop_back();
    }
    marks_.push_back({time, total_});
    while (marks_.front().time < time - window) {
        marks_.pop_front();
    }
}

double RateMeter::rate(Time now) const {
    const auto first = std::ranges::lower_bound(marks_, now - window, {}, &Mark::time);
    if (first == marks_.end() || first->time >= marks_.back().time) {
        return 0;
    }
    // Records come several times a second, so a longer silence is time in which nothing was hashed.
    const Time end = std::max(marks_.back().time, now - 1s);
    return static_cast<double>(total_ - first->total) /
           std::chrono::duration<double>(end - first->time).count();
}

}  // namespace adit::mining
