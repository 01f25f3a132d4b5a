#include "common/device/batch_forecast.hpp"

#include <cmath>

namespace adit::gpu {
namespace {

// Both are fractions of a batch. With them, about one batch in four then needs a second poll.
constexpr double earliness = 0.02;
constexpr double poll_interval = 0.08;

constexpr double smoothing = 0.125;

}  // namespace

// A small batch takes far longer for each nonce, so it would make the host sleep well past a large one.
bool BatchForecast::knows_rate(std::uint32_t nonces) const {
    constexpr double size_margin = 0.25;
    return std::abs(static_cast<double>(nonces) - timed_nonces_) < size_margin * timed_nonces_;
}

std::optional<BatchForecast::Clock::time_point> BatchForecast::time_of(unsigned poll,
                                                                       std::uint32_t nonces) const {
    if (!last_end_ || !knows_rate(nonces)) {
        return std::nullopt;
    }
    const double share = 1 - earliness + poll * poll_interval;
    return *last_end_ + std::chrono::duration_cast<Clock::duration>(nonce_time_ * nonces * share);
}

void BatchForecast::record(std::uint32_t nonces, Clock::time_point end) {
    if (last_end_) {
        const auto latest = std::chrono::duration<double>(end - *last_end_) / nonces;
        nonce_time_ = knows_rate(nonces) ? nonce_time_ + (latest - nonce_time_) * smoothing : latest;
        timed_nonces_ = nonces;
    }
    last_end_ = end;
}

}  // namespace adit::gpu
