// A device's claim of hashes, held against its hits at an easy boundary, which it cannot fake.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>

namespace adit::mining {

struct HitCount {
    std::uint64_t hashes = 0;  ///< claimed
    double expected = 0;       ///< hits, if the claim is true
    std::uint64_t hits = 0;    ///< distinct, and with the right closing hash

    HitCount& operator+=(const HitCount& more);

    /// The part of the claim that the hits bear out. It scatters around 1.
    double verified_fraction() const;
    /// Of that fraction, with 95% confidence.
    double margin() const;
    /// An honest device fails this once in 10^9 times.
    bool is_plausible() const;
};

/// The hits of about the last minute.
class AuditWindow {
public:
    /// Enough for a shortfall of a fifth to be ten standard deviations of a window.
    static constexpr double hits_per_second = 50;

    void add(const HitCount& count) { parts_.back() += count; }

    /// Returns true, every few seconds, if the window holds too few hits to be honest.
    bool pass_time(std::chrono::milliseconds elapsed);

    HitCount total() const;

private:
    std::deque<HitCount> parts_{1};
    std::chrono::milliseconds newest_age_{};
};

}  // namespace adit::mining
