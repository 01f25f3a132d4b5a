#include "simulation/simulated_pool.hpp"

#include "algorithms/epoch.hpp"
#include "base/hash.hpp"

#include <fmt/core.h>
#include <boost/json/parse.hpp>

#include <cmath>
#include <cstring>
#include <map>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using enum PoolFault;

constexpr auto latency = 20ms;

const std::string& seed_text(std::uint32_t epoch) {
    static std::map<std::uint32_t, std::string> known;
    std::string& text = known[epoch];
    if (text.empty()) {
        text = to_hex(algorithms::seed_of({.number = epoch, .seed_count = epoch}));
    }
    return text;
}

}  // namespace

struct SimulatedPool::Connection : std::enable_shared_from_this<Connection> {
    net::ChannelHandlers handlers;
    bool is_open = true;
    std::size_t login = 0;  ///< counted from 1
};

class SimulatedPool::ClientEnd final : public net::Channel {
public:
    ClientEnd(SimulatedPool& pool, std::shared_ptr<Connection> connection)
        : pool_(pool), connection_(std::move(connection)) {}
    ~ClientEnd() override { connection_->is_open = false; }

    void send(std::string_view bytes) override {
        pool_.clock_.after(latency, [&pool = pool_, connection = connection_, lines = std::string(bytes)] {
            for (std::size_t at = 0; at < lines.size(); at = lines.find('\n', at) + 1) {
                pool.receive(*connection, std::string_view(lines).substr(at, lines.find('\n', at) - at));
            }
        });
    }

    std::size_t unwritten_lines() const override { return 0; }

private:
    SimulatedPool& pool_;
    std::shared_ptr<Connection> connection_;
};

std::unique_ptr<net::Channel> SimulatedPool::connect(net::ChannelHandlers handlers) {
    const auto connection = std::make_shared<Connection>();
    connection->handlers = std::move(handlers);
    // A host that is down makes the client wait for its timeout.
    clock_.after(fault_ == down ? Duration(10s) : 2 * latency, [this, connection, is_down = fault_ == down] {
        if (connection->is_open && (is_down || fault_ == down)) {
            connection->handlers.on_close("connecting timed out");
        } else if (connection->is_open) {
            connections_.remove_if(std::mem_fn(&std::weak_ptr<Connection>::expired));
            connections_.push_back(connection);
            connection->handlers.on_open();
        }
    });
    return std::make_unique<ClientEnd>(*this, connection);
}

void SimulatedPool::set_fault(PoolFault fault) {
    const PoolFault before = std::exchange(fault_, fault);
    if (fault == down || fault == refuses_logins || fault == gives_no_job || before == silent) {
        drop_connections();
    }
    if (fault_ != frozen) {
        new_job();
    }
    repeat_fault();
}

void SimulatedPool::repeat_fault() {
    timer_.cancel();
    if (fault_ == frozen || fault_ == alternates_epochs) {
        timer_.start(fault_ == frozen ? 10s : 1s, [this] {
            fault_ == frozen ? resend_job() : new_job();
            repeat_fault();
        });
    }
}

void SimulatedPool::new_block(std::uint32_t epoch) {
    is_behind_chain_ = true;
    if (fault_ != frozen) {
        epoch_ = epoch;
        if (fault_ != alternates_epochs) {
            new_job();
        }
    }
}

void SimulatedPool::new_ergo_block(std::uint32_t height) {
    ergo_height_ = height;
    new_job();
}

void SimulatedPool::new_job() {
    ++job_;
    is_behind_chain_ = false;
    nonces_of_job_.clear();
    resend_job();
}

void SimulatedPool::resend_job() {
    for (const auto& weak : connections_) {
        if (const auto connection = weak.lock(); connection && connection->login > 0) {
            send_job(*connection);
        }
    }
}

void SimulatedPool::drop_connections() {
    for (const auto& weak : std::exchange(connections_, {})) {
        clock_.after(latency, [weak] {
            if (const auto connection = weak.lock();
                connection && std::exchange(connection->is_open, false)) {
                connection->handlers.on_close("the connection was closed by the other side");
            }
        });
    }
}

bool SimulatedPool::pays() const {
    return fault_ == none || fault_ == alternates_epochs || (fault_ == frozen && !is_behind_chain_);
}

void SimulatedPool::receive(Connection& connection, std::string_view line) {
    const boost::json::value request = boost::json::parse(line);
    const std::string_view method = request.at("method").as_string();
    std::string result = "true";
    std::string error;
    if (method == "mining.subscribe") {
        result = ergo_height_ ? R"([null,"ab",7])"
                              : R"([["mining.notify","session","EthereumStratum/1.0.0"],"ab"])";
    } else if (method == "mining.authorize") {
        logins.push_back(clock_.now());
        connection.login = fault_ == refuses_logins ? 0 : logins.size();
        error = fault_ == refuses_logins ? "Invalid login" : "";
    } else if (method == "mining.submit") {
        const auto& params = request.at("params");
        error = judge(params.at(1).as_string().c_str(), params.at(2).as_string().c_str());
        ++(error.empty() && pays() ? accepted : lost);
        if (fault_ == ignores_shares) {
            return;
        }
    }
    send(connection, fmt::format(R"({{"id":{},{}}})", request.at("id").as_int64(),
                                 error.empty() ? R"("result":)" + result : R"("error":")" + error + '"'));
    if (method == "mining.authorize" && connection.login > 0) {
        send_job(connection);
    }
}

std::string SimulatedPool::judge(const std::string& job, const std::string& nonce) {
    // The multiples of the golden ratio are spread evenly, with no generator to seed.
    const double draw = std::fmod(static_cast<double>(++shares_) * 0.6180339887, 1);
    if (fault_ == refuses_shares || (fault_ == refuses_most_shares && draw < 0.8)) {
        return "Low difficulty share";
    }
    if (fault_ == calls_shares_stale || job != std::to_string(job_) || draw < stale_chance) {
        return "Stale share";
    }
    if (!nonces_of_job_.insert(nonce).second && !makes_header_for_each_connection) {
        ++duplicates;
        return "Duplicate share";
    }
    return "";
}

void SimulatedPool::send_job(Connection& connection) {
    if (fault_ == gives_no_job) {
        return;
    }
    const std::map<PoolFault, std::uint32_t> epochs{{epoch_beyond_memory, 1200},
                                                    {epoch_beyond_free_memory, 920},
                                                    {last_epoch, algorithms::max_epoch},
                                                    {alternates_epochs, epoch_ + job_ % 2}};
    Hash256 header{number_,
                   static_cast<std::uint8_t>(makes_header_for_each_connection ? connection.login : 0)};
    std::memcpy(&header[8], &job_, sizeof job_);
    if (ergo_height_) {
        const std::string target = '1' + std::string(68, '0');  // A share takes about 2^30 hashes.
        send(connection,
             fmt::format(R"({{"method":"mining.notify","params":["{}",{},"{}","","",2,"{}","",true]}})", job_,
                         *ergo_height_, to_hex(header), target));
        return;
    }
    send(connection,
         fmt::format(R"({{"method":"mining.set_extranonce","params":["{}"]}})"
                     "\n"
                     R"({{"method":"mining.set_difficulty","params":[{}]}})"
                     "\n"
                     R"({{"method":"mining.notify","params":["{}","{}","{}",true]}})",
                     fault_ == narrow_extranonce ? "ab0000000000" : "ab", difficulty, job_,
                     seed_text(epochs.contains(fault_) ? epochs.at(fault_) : epoch_), to_hex(header)));
}

void SimulatedPool::send(Connection& connection, std::string line) {
    if (fault_ != silent) {
        clock_.after(latency, [connection = connection.shared_from_this(), line = std::move(line)] {
            if (connection->is_open) {
                connection->handlers.on_data(line + '\n');
            }
        });
    }
}

}  // namespace adit::test
