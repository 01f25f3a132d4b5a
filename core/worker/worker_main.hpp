#pragma once

namespace adit::worker {

/// The only argument of a process that the supervisor starts.
inline constexpr const char* worker_argument = "--worker";

/// The whole life of such a process.
[[noreturn]] void worker_main();

}  // namespace adit::worker
