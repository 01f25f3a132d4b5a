#pragma once

#include <chrono>

namespace adit::stratum {

/// Always given by the caller: nothing in this folder reads a clock.
using Time = std::chrono::steady_clock::time_point;
using Duration = Time::duration;

}  // namespace adit::stratum
