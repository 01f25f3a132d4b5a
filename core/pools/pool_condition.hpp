// How one pool of a list is doing, as its owner sees it.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace adit::pools {

enum class PoolState {
    standby,  ///< It is not in use, and nothing is known against it.
    connecting,
    mining,
    unpaid,  ///< It answers, but its jobs or what it does with our shares earn nothing.
    dead,    ///< Its last connection failed.
};

struct PoolCondition {
    PoolState state = PoolState::standby;
    std::string problem{};  ///< Why it is unpaid or dead.
    /// When it is tried again. It is empty during a try, and if that waits until the pool is needed.
    std::optional<std::chrono::seconds> retry_in{};
    bool is_preferred = false;  ///< It ranks first.
};

}  // namespace adit::pools
