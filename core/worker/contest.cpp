#include "worker/contest.hpp"

#include <algorithm>

namespace adit::worker {
namespace {

using namespace std::chrono_literals;

// The better one counts, since the winner is kept for good and a single stall must not decide.
constexpr int heats = 2;
constexpr std::size_t most_finalists = 3;
constexpr double final_margin = 0.01;
constexpr double equal_speed_margin = 0.001;
// A card's power creeps up by as much while it warms, which would favour whichever is timed first.
constexpr double equal_power_margin = 0.02;

}  // namespace

Contest::Contest(const std::vector<std::uint32_t>& entrants) {
    if (entrants.size() == 1) {
        scores_.push_back({entrants.front()});
    } else {
        for (int heat = 0; heat < heats; ++heat) {
            to_run_.insert(to_run_.end(), entrants.begin(), entrants.end());
        }
    }
}

std::uint32_t Contest::variant() const {
    return is_over() ? winner() : to_run_.front();
}

// A driver averages the power over as much as a second.
std::chrono::milliseconds Contest::trial_length() const {
    return in_final_ ? 1200ms : 200ms;
}

void Contest::record(double hashrate, double watts) {
    const auto earlier = std::ranges::find(scores_, to_run_.front(), &Score::variant);
    if (earlier == scores_.end()) {
        scores_.push_back({to_run_.front(), hashrate, watts});
    } else {
        earlier->hashrate = std::max(earlier->hashrate, hashrate);
    }
    to_run_.pop_front();
    std::ranges::stable_sort(scores_, std::greater(), &Score::hashrate);
    if (to_run_.empty() && !in_final_) {
        call_finalists();
    }
}

void Contest::call_finalists() {
    const double least = scores_.front().hashrate * (1 - final_margin);
    std::erase_if(scores_, [&](const Score& score) { return score.hashrate < least; });
    scores_.resize(std::min(scores_.size(), most_finalists));
    if (scores_.size() > 1) {
        in_final_ = true;
        std::ranges::transform(scores_, std::back_inserter(to_run_), &Score::variant);
        scores_.clear();
    }
}

std::uint32_t Contest::winner() const {
    const double least = scores_.front().hashrate * (1 - equal_speed_margin);
    std::vector<Score> equals;
    std::ranges::copy_if(scores_, std::back_inserter(equals),
                         [&](const Score& score) { return score.hashrate >= least; });
    std::ranges::sort(equals, {}, &Score::variant);
    const Score* best = &equals.front();
    for (const Score& score : equals) {
        if (score.watts < best->watts * (1 - equal_power_margin)) {
            best = &score;
        }
    }
    return best->variant;
}

}  // namespace adit::worker
