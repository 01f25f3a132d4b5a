#pragma once

#include "mining/machine.hpp"

#include <map>

namespace adit::mining {

/// Makes the host's side of datasets, off the network thread. Each exists once, for as long as anything holds
/// it. Algorithms that share a dataset share its light cache, but each hash function gets its own verifier.
class DatasetStore {
public:
    /// A dataset that was asked for. Work on it stops when nobody holds the request any more.
    struct Request {
        ~Request() { stop.request_stop(); }

        std::shared_ptr<const HostDataset> data;  ///< Null until it is made.
        std::string failure;                      ///< Why it could not be made.
        std::stop_source stop;
    };

    /// on_made is called whenever a request has got its data or its failure.
    DatasetStore(Machine& machine, std::function<void()> on_made)
        : machine_(machine), on_made_(std::move(on_made)) {}

    void set_disk_limit(std::uint64_t bytes) { disk_limit_bytes_ = bytes; }

    /// Returns null if it is not in memory.
    std::shared_ptr<const HostDataset> find(algorithms::Algorithm algorithm,
                                            const algorithms::Epoch& epoch) const;
    /// The request has its data at once if the dataset is in memory.
    std::shared_ptr<const Request> request(DatasetOrder order);

private:
    /// The dataset's identity, and the name of the hash function.
    using Key = std::pair<algorithms::Epoch, std::string_view>;

    Machine& machine_;
    std::function<void()> on_made_;
    std::uint64_t disk_limit_bytes_ = 0;
    std::map<Key, std::weak_ptr<const HostDataset>> made_;
    std::map<Key, std::weak_ptr<Request>> being_made_;
};

}  // namespace adit::mining
