#pragma once

#include "mining/status.hpp"
#include "rig_file/schedule.hpp"

#include <chrono>

namespace adit::mining {

/// Decides whether the whole rig is paused, by its schedule and by its owner's requests.
class RigPause {
public:
    using Cause = PauseCause;

    /// Call it often. It looks only at what a clock on the wall shows, so summer time needs no care.
    void follow(const std::vector<rig_file::Period>& schedule, std::chrono::system_clock::time_point now);

    /// A pause lasts until a resume. A resume outside the schedule lasts until the end of its next period.
    void request(bool paused);

    Cause cause() const;

private:
    bool is_in_schedule_ = true;
    bool is_pause_requested_ = false;
    bool overrides_schedule_ = false;
};

}  // namespace adit::mining
