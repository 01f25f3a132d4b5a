#pragma once

#include "algorithms/work.hpp"
#include "app/json.hpp"
#include "mining/host_dataset.hpp"
#include "net/line_server.hpp"
#include "pools/url.hpp"

#include <set>
#include <thread>

namespace adit::app {

/// A pool with one job, on loopback and its own thread, that recomputes every share. It speaks KawPow's
/// stratum if the algorithm's pools do, and otherwise EthereumStratum/1.0.0.
class DemoPool {
public:
    DemoPool(algorithms::Algorithm algorithm, std::shared_ptr<const mining::HostDataset> data,
             std::uint64_t block, double hashes_per_share);
    ~DemoPool();

    pools::PoolUrl url() const;

private:
    void answer(std::string_view line);
    /// Returns why the share is refused, or an empty text.
    std::string fault_of(std::string_view nonce_digits);
    void send_job();
    void send(const json::object& message);

    std::shared_ptr<const mining::HostDataset> data_;
    bool speaks_kawpow_stratum_;
    double difficulty_;
    algorithms::Work work_;
    std::set<std::uint64_t> seen_;
    net::EventLoop loop_;
    net::LineServer server_;
    std::jthread thread_;
};

}  // namespace adit::app
