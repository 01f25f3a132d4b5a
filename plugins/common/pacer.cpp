#include "common/pacer.hpp"

namespace adit::gpu {
namespace {

// As fractions of a batch. About one batch in four then needs a second look.
constexpr double earliness = 0.02;
constexpr double look_interval = 0.08;

constexpr double smoothing = 0.125;

}  // namespace

std::optional<Pacer::Clock::time_point> Pacer::time_of(unsigned look, std::uint32_t nonces) const {
    if (!last_end_ || !nonce_time_) {
        return std::nullopt;
    }
    const double share = 1 - earliness + look * look_interval;
    return *last_end_ + std::chrono::duration_cast<Clock::duration>(*nonce_time_ * nonces * share);
}

void Pacer::record(std::uint32_t nonces, Clock::time_point end) {
    if (last_end_) {
        const auto latest = std::chrono::duration<double>(end - *last_end_) / nonces;
        nonce_time_ = nonce_time_ ? *nonce_time_ + (latest - *nonce_time_) * smoothing : latest;
    }
    last_end_ = end;
}

}  // namespace adit::gpu
