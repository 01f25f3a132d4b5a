#pragma once

#include "devices/host.hpp"
#include "mining/epoch_data.hpp"
#include "net/channel.hpp"

namespace adit::mining {

/// All that a rig needs of the world outside its own logic. Tests bring a simulated one. Handlers run on the
/// clock's thread, and never from within the call that takes them.
class Machine {
public:
    using EpochHandler = std::function<void(std::shared_ptr<const EpochData>, const std::string& failure)>;

    virtual ~Machine() = default;
    virtual devices::Host& host() = 0;
    virtual net::Network& network() = 0;
    Clock& clock() { return network().clock(); }
    virtual std::uint64_t random_seed() = 0;

    /// Runs a check of hits on another thread, and then what the check returns on the clock's thread.
    virtual void verify(std::function<std::function<void()>()> check) = 0;
    /// Runs make_epoch_data() on another thread. The handler is not called once a stop has been requested.
    virtual void make_epoch(const EpochOrder& order, std::uint64_t disk_limit_bytes, std::stop_token stop,
                            EpochHandler handler) = 0;
};

}  // namespace adit::mining
