#pragma once

#include "mining/machine.hpp"

#include <map>

namespace adit::mining {

/// Makes epochs off the network thread. An epoch exists once, for as long as anything holds it.
class EpochStore {
public:
    /// An epoch that was asked for. Its making is given up when nobody holds this any more.
    struct Request {
        ~Request() { stop.request_stop(); }

        std::shared_ptr<const EpochData> data;  ///< once it is made
        std::string failure;                    ///< if it could not be
        std::stop_source stop;
    };

    /// on_made is called whenever a request has got its data or its failure.
    EpochStore(Machine& machine, std::function<void()> on_made)
        : machine_(machine), on_made_(std::move(on_made)) {}

    void set_disk_limit(std::uint64_t bytes) { disk_limit_bytes_ = bytes; }

    /// Null if it is not at hand.
    std::shared_ptr<const EpochData> find(const algorithms::Epoch& epoch) const;

    /// It has its data at once if the epoch is at hand.
    std::shared_ptr<const Request> request(const EpochOrder& order);

private:
    Machine& machine_;
    std::function<void()> on_made_;
    std::uint64_t disk_limit_bytes_ = 0;
    std::map<algorithms::Epoch, std::weak_ptr<const EpochData>> made_;
    std::map<algorithms::Epoch, std::weak_ptr<Request>> being_made_;
};

}  // namespace adit::mining
