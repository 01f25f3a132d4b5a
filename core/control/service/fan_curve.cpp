#include "control/service/fan_curve.hpp"

#include "base/temperature.hpp"

#include <algorithm>
#include <cmath>

namespace adit::control {
namespace {

constexpr double emergency_gap = 10;
/// The speed holds still within so many degrees below the target, so that the fan does not hunt.
constexpr double calm_band = 2;
/// These are percent in one interval: for each degree of excess, and for each degree that it has changed.
constexpr double excess_gain = 0.4;
constexpr double change_gain = 2;
constexpr double fastest_fall = 2;

}  // namespace

FanCurve::FanCurve(const Fan& fan, const Range& card)
    : fan_(fan),
      full_speed_(card.highest),
      lowest_(fan.min_percent.value_or(card.lowest)),
      highest_(fan.max_percent.value_or(card.highest)),
      speed_((lowest_ + highest_) / 2) {}

int FanCurve::next_speed(Temperatures temperatures) {
    const double core = possible_celsius(temperatures.core).value_or(NAN);
    const double memory = possible_celsius(temperatures.memory).value_or(NAN);
    if (std::isnan(core) || (fan_.memory_target && std::isnan(memory))) {
        last_excess_.reset();
        return automatic_fan;
    }
    if (fan_.has_target()) {
        follow(std::max(fan_.core_target ? core - *fan_.core_target : -HUGE_VAL,
                        fan_.memory_target ? memory - *fan_.memory_target : -HUGE_VAL));
    }
    const double gap = is_emergency_ ? emergency_gap : 0;
    is_emergency_ = core >= core_emergency - gap || memory >= memory_emergency - gap;
    return is_emergency_ ? full_speed_ : static_cast<int>(std::lround(speed_));
}

void FanCurve::follow(double degrees_over_target) {
    const double excess = degrees_over_target - std::clamp(degrees_over_target, -calm_band, 0.0);
    const double change = excess - last_excess_.value_or(excess);
    last_excess_ = excess;
    speed_ = std::clamp(speed_ + std::max(excess_gain * excess + change_gain * change, -fastest_fall),
                        lowest_, highest_);
}

}  // namespace adit::control
