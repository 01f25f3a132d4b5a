#pragma once

#include "base/hash.hpp"
#include "net/channel.hpp"
#include "simulation/simulated_clock.hpp"

#include <list>
#include <optional>
#include <set>

namespace adit::test {

enum class PoolFault {
    none,
    down,
    silent,  ///< it takes connections, and sends nothing
    refuses_logins,
    gives_no_job,
    refuses_shares,
    calls_shares_stale,
    ignores_shares,
    frozen,                    ///< it resends its last job every 10 s, and accepts shares that are worthless
    epoch_beyond_memory,       ///< far larger than a card
    epoch_beyond_free_memory,  ///< too large, which a card finds out only by trying
    last_epoch,
    narrow_extranonce,    ///< 65,536 nonces
    alternates_epochs,    ///< each second; it pays all the same
    refuses_most_shares,  ///< four in five
};

/// A pool of EthereumStratum/1.0.0 that exchanges real bytes, 20 ms away. It takes any share of a live job.
class SimulatedPool {
public:
    static constexpr std::uint32_t first_epoch = 300;

    SimulatedPool(SimulatedClock& clock, std::uint8_t number)
        : clock_(clock), number_(number), timer_(clock) {}

    std::unique_ptr<net::Channel> connect(net::ChannelHandlers handlers);

    void set_fault(PoolFault fault);
    PoolFault fault() const { return fault_; }
    /// The chain has a new block, in this epoch.
    void new_block(std::uint32_t epoch);
    /// From now on it speaks Ergo's stratum, and its chain is at this height.
    void new_ergo_block(std::uint32_t height);
    void resend_job();
    void drop_connections();

    /// Whether work for it earns anything now.
    bool pays() const;
    /// The number of the pool that made a header.
    static std::size_t maker_of(const Hash256& header) { return header[0]; }

    double difficulty = 1;
    double stale_chance = 0;
    bool makes_header_for_each_connection = false;
    std::vector<Time> logins;
    std::uint64_t accepted = 0;
    std::uint64_t lost = 0;
    std::uint64_t duplicates = 0;

private:
    struct Connection;
    class ClientEnd;

    void receive(Connection& connection, std::string_view line);
    std::string judge(const std::string& job, const std::string& nonce);
    void new_job();
    void send_job(Connection& connection);
    void send(Connection& connection, std::string line);
    void repeat_fault();

    SimulatedClock& clock_;
    const std::uint8_t number_;
    PoolFault fault_ = PoolFault::none;
    std::uint32_t epoch_ = first_epoch;
    std::optional<std::uint32_t> ergo_height_;
    std::uint64_t job_ = 1;
    bool is_behind_chain_ = false;
    std::uint64_t shares_ = 0;
    std::set<std::string> nonces_of_job_;
    std::list<std::weak_ptr<Connection>> connections_;
    Timer timer_;
};

}  // namespace adit::test
