#pragma once

namespace adit::worker {

/// The supervisor starts a worker by running its own program with only this argument.
inline constexpr const char* worker_argument = "--worker";

/// Is a worker's main(). It answers one Survey, or opens one device and runs it until the channel closes.
[[noreturn]] void worker_main();

}  // namespace adit::worker
