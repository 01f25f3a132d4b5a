#pragma once

#include "algorithms/work.hpp"
#include "app/json.hpp"
#include "mining/host_dataset.hpp"
#include "net/line_server.hpp"
#include "pools/url.hpp"

#include <set>
#include <thread>

namespace adit::app {

/// A pool with one job, on loopback and its own thread, that recomputes every share. It speaks
/// EthereumStratum/1.0.0 if the algorithm's pools do, and otherwise the first of their dialects.
class DemoPool {
public:
    DemoPool(algorithms::Algorithm algorithm, std::shared_ptr<const mining::HostDataset> data,
             std::uint64_t block, double hashes_per_share);
    ~DemoPool();

    pools::PoolUrl url() const;

private:
    void answer(std::string_view line);
    void answer_stratum(const json::value& request);
    void answer_eth_proxy(const json::value& request);
    void answer_iron_fish(const json::value& request);
    /// Returns why the share is refused, or an empty text.
    std::string fault_of(std::string_view nonce_digits);
    /// Sends the result, or the fault if there is one.
    void reply_to(const json::value& request, json::value result, const std::string& fault = {});
    void send_job();
    void send(const json::object& message);

    std::shared_ptr<const mining::HostDataset> data_;
    algorithms::DialectKind dialect_;
    double difficulty_;
    algorithms::Work work_;
    std::set<std::uint64_t> seen_;
    net::EventLoop loop_;
    net::LineServer server_;
    std::jthread thread_;
};

}  // namespace adit::app
