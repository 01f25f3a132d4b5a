// Predicts when batches end. One sleep until then takes a third of the processor time of a driver's wait.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace adit::gpu {

class BatchForecast {
public:
    using Clock = std::chrono::steady_clock;

    /// How many times the oldest batch is polled before the driver's own wait takes over.
    static constexpr unsigned polls = 4;

    /// Returns the time of that poll of the oldest batch, if one of about its size has been timed. The first
    /// poll is a little early, so that a card that speeds up is soon noticed.
    std::optional<Clock::time_point> time_of(unsigned poll, std::uint32_t nonces) const;

    /// Notes that the oldest batch had ended by then, and that the card went straight on to the next.
    void record(std::uint32_t nonces, Clock::time_point end);

    /// Notes that the card was idle or was told to stop, so the next batch's start is not known. The rate is
    /// kept, since one batch measures it poorly and jobs may change every few batches.
    void interrupt() { last_end_.reset(); }

    /// Forgets the rate too, after a forecast that was far off.
    void restart() { *this = {}; }

private:
    bool knows_rate(std::uint32_t nonces) const;

    std::optional<Clock::time_point> last_end_;
    std::chrono::duration<double> nonce_time_{};
    std::uint32_t timed_nonces_ = 0;
};

}  // namespace adit::gpu
