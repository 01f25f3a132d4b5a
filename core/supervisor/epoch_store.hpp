#pragma once

#include "supervisor/background.hpp"
#include "supervisor/epoch_data.hpp"

#include <map>

namespace adit::supervisor {

/// Makes epochs off the network thread. An epoch exists once, for as long as anything holds it.
class EpochStore {
public:
    /// Gets null if the epoch could not be made.
    using Taker = std::function<void(std::shared_ptr<const EpochData>)>;

    explicit EpochStore(net::EventLoop& loop) : makers_(loop, 2) {}
    ~EpochStore() { stop_.request_stop(); }

    void keep_on_disk(LightCacheFolder folder) { folder_ = std::move(folder); }

    /// Null if it is not at hand.
    std::shared_ptr<const EpochData> find(const pow::Epoch& epoch) const;

    /// For one that is not at hand.
    void make(const EpochOrder& order, Taker taker);

private:
    void deliver(const pow::Epoch& epoch, const std::shared_ptr<const EpochData>& data);

    LightCacheFolder folder_;
    std::map<pow::Epoch, std::weak_ptr<const EpochData>> made_;
    std::map<pow::Epoch, std::vector<Taker>> waiting_;
    std::stop_source stop_;
    Background makers_;
};

}  // namespace adit::supervisor
