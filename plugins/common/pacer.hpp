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

    /// When to take look number `look` at the oldest batch, if the card's rate is known. The first is a
    /// little early, so that a card that speeds up is soon noticed.
    std::optional<Clock::time_point> time_of(unsigned look, std::uint32_t nonces) const;

    /// The oldest batch had ended by then, and the card went straight on to the next.
    void record(std::uint32_t nonces, Clock::time_point end);

    /// The card was idle or was interrupted, so the next batch's start is not known.
    void restart() { *this = {}; }

private:
    std::optional<Clock::time_point> last_end_;
    std::optional<std::chrono::duration<double>> nonce_time_;
};

}  // namespace adit::gpu
