// Foresees when batches end. One sleep until then costs the host a third of what a driver's wait does.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace adit::gpu {

class Pacer {
public:
    using Clock = std::chrono::steady_clock;

    /// How often the oldest batch is looked at before the driver is left to wait for it.
    static constexpr unsigned looks = 4;

    /// When to take look number `look` at the oldest batch, if one of about its size has been timed. The
    /// first is a little early, so that a card that speeds up is soon noticed.
    std::optional<Clock::time_point> time_of(unsigned look, std::uint32_t nonces) const;

    /// The oldest batch had ended by then, and the card went straight on to the next.
    void record(std::uint32_t nonces, Clock::time_point end);

    /// The card was idle or was told to stop, so the next batch's start is not known. Its rate is kept, since
    /// one batch times it poorly and jobs may change every few batches.
    void interrupt() { last_end_.reset(); }

    /// A forecast was far off, so the rate is timed afresh.
    void restart() { *this = {}; }

private:
    bool knows_rate(std::uint32_t nonces) const;

    std::optional<Clock::time_point> last_end_;
    std::chrono::duration<double> nonce_time_{};
    std::uint32_t timed_nonces_ = 0;
};

}  // namespace adit::gpu
