#pragma once

#include "supervisor/background.hpp"
#include "supervisor/epoch_data.hpp"

#include <deque>

namespace adit::supervisor {

/// Builds epochs off the network thread, one at a time. It keeps the last two that were asked for, since
/// pools go back and forth at a change and shares for the old one are still on their way.
class EpochLoader {
public:
    EpochLoader(net::EventLoop& loop, pow::Algorithm algorithm, std::function<void()> on_built)
        : algorithm_(algorithm), on_built_(std::move(on_built)), builder_(loop, 1) {}
    ~EpochLoader() { stop_.request_stop(); }

    /// Null if it is not at hand.
    std::shared_ptr<const EpochData> find(const pow::Epoch& epoch) const;

    /// As find(), but starts the build if none is under way. Ask again at on_built. A build is never given up
    /// for another, or a pool that flaps between two epochs would get neither.
    std::shared_ptr<const EpochData> need(const pow::Epoch& epoch);

private:
    void build(const pow::Epoch& epoch);
    void keep(std::shared_ptr<const EpochData> data);

    pow::Algorithm algorithm_;
    std::function<void()> on_built_;
    std::deque<std::shared_ptr<const EpochData>> kept_;  ///< the latest first
    bool building_ = false;
    std::stop_source stop_;
    Background builder_;
};

}  // namespace adit::supervisor
