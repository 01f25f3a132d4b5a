#include "mining/audit.hpp"

#include <algorithm>
#include <cmath>

namespace adit::mining {

using namespace std::chrono_literals;

HitCount& HitCount::operator+=(const HitCount& more) {
    hashes += more.hashes;
    expected += more.expected;
    hits += more.hits;
    return *this;
}

double HitCount::verified_fraction() const {
    return expected > 0 ? static_cast<double>(hits) / expected : 0;
}

double HitCount::margin() const {
    return expected > 0 ? 1.96 * std::sqrt(std::max(static_cast<double>(hits), 1.0)) / expected : 0;
}

bool HitCount::is_plausible() const {
    // The logarithm of the Chernoff bound on the tail beyond the count, on whichever side it lies.
    const auto observed = static_cast<double>(hits);
    const double log_bound = observed - expected + (hits > 0 ? observed * std::log(expected / observed) : 0);
    return log_bound >= std::log(1e-9 / 2);
}

bool AuditWindow::pass_time(std::chrono::milliseconds elapsed) {
    constexpr std::size_t max_parts = 10;
    newest_age_ += elapsed;
    if (newest_age_ < 5s) {
        return false;
    }
    const HitCount count = total();
    newest_age_ = {};
    parts_.emplace_back();
    if (parts_.size() > max_parts) {
        parts_.pop_front();
    }
    return !count.is_plausible() && count.verified_fraction() < 1;
}

HitCount AuditWindow::total() const {
    HitCount sum;
    for (const HitCount& part : parts_) {
        sum += part;
    }
    return sum;
}

}  // namespace adit::mining
