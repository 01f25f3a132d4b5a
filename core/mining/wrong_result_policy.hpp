#pragma once

#include <chrono>
#include <utility>

namespace adit::mining {

/// Escalates as one worker's wrong results mount. A stray one now and then costs only a check.
class WrongResultPolicy {
public:
    enum class Remedy { none, check_dataset, rebuild };

    static constexpr int strikes_before_rebuild = 5;
    /// So long without a wrong result clears the count.
    static constexpr std::chrono::minutes clean_time{10};

    Remedy after_wrong_result(std::chrono::steady_clock::time_point now) {
        strikes_ = now - std::exchange(last_, now) >= clean_time ? 1 : strikes_ + 1;
        if (strikes_ >= strikes_before_rebuild) {
            return Remedy::rebuild;
        }
        return strikes_ == 1 ? Remedy::check_dataset : Remedy::none;
    }

private:
    int strikes_ = 0;
    std::chrono::steady_clock::time_point last_;
};

}  // namespace adit::mining
