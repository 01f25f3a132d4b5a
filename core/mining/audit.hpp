// Adit checks that each card finds as many results as its hashrate predicts. For that, cards report their
// hits at an easy target too, which they cannot fake.
#pragma once

#include "base/clock.hpp"

#include <chrono>
#include <cstdint>
#include <deque>
#include <utility>

namespace adit::mining {

struct HitCount {
    std::uint64_t hashes = 0;  ///< As the card counts them.
    double expected = 0;       ///< The number of hits that so many hashes give on average.
    std::uint64_t hits = 0;    ///< Distinct hits whose final hash is right.

    HitCount& operator+=(const HitCount& more);

    /// The part of the counted hashes that the hits confirm. It scatters around 1.
    double verified_fraction() const;
    /// The margin of error of that fraction, with 95% confidence.
    double margin() const;
    /// An honest device fails this once in 10^9 times.
    bool is_plausible() const;
};

/// How closely a card is checked. `adit bench` checks more closely than mining does.
struct AuditPace {
    /// This is enough for a shortfall of a fifth to be ten standard deviations of an AuditWindow.
    double hits_per_second = 50;
    /// One hit is recomputed in full this often, besides the shares.
    Duration sample_interval = std::chrono::seconds(3);
    /// If this many hits wait for the verifier, the card waits too, so none is dropped however easy the
    /// target.
    std::uint64_t max_waiting_hits = 128;
};

/// Counts the hits of about the last minute.
class AuditWindow {
public:
    void add(const HitCount& count) { parts_.back() += count; }

    /// Returns true, every few seconds, if the window holds too few hits to be honest.
    bool pass_time(std::chrono::milliseconds elapsed);

    HitCount total() const;

private:
    std::deque<HitCount> parts_{1};
    std::chrono::milliseconds newest_age_{};
};

/// Decides what to do about a worker's wrong results. A stray one costs only a check of its dataset.
class WrongResultPolicy {
public:
    enum class Remedy { none, check_dataset, rebuild };

    static constexpr int strikes_before_rebuild = 5;
    /// This much time without a wrong result clears the count.
    static constexpr std::chrono::minutes clean_time{10};

    Remedy after_wrong_result(Time now) {
        strikes_ = now - std::exchange(last_, now) >= clean_time ? 1 : strikes_ + 1;
        if (strikes_ >= strikes_before_rebuild) {
            return Remedy::rebuild;
        }
        return strikes_ == 1 ? Remedy::check_dataset : Remedy::none;
    }

private:
    int strikes_ = 0;
    Time last_;
};

}  // namespace adit::mining
