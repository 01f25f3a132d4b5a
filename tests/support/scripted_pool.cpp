#include "support/scripted_pool.hpp"

#include "support/conversation.hpp"
#include "support/loopback_server.hpp"

#include <condition_variable>
#include <cstring>

namespace adit::test {
namespace {

struct Message {
    std::string text;
    std::string http_path;
    bool last = false;  ///< the client expects the connection to close after the answer
};

std::optional<Message> take_line(std::string& buffer) {
    const auto end = buffer.find('\n');
    if (end == std::string::npos) {
        return std::nullopt;
    }
    Message message{.text = buffer.substr(0, end)};
    buffer.erase(0, end + 1);
    return message;
}

std::optional<Message> take_http_request(std::string& buffer) {
    const auto head_end = buffer.find("\r\n\r\n");
    if (head_end == std::string::npos) {
        return std::nullopt;
    }
    const std::string head = buffer.substr(0, head_end);
    const auto has = [&](const char* text) { return strcasestr(head.c_str(), text); };
    const char* length = has("\r\nContent-Length:");
    const std::size_t body_size =
        length != nullptr ? std::strtoul(std::strchr(length, ':') + 1, nullptr, 10) : 0;
    const std::size_t body_start = head_end + 4;
    if (buffer.size() < body_start + body_size) {
        return std::nullopt;
    }
    const auto path_start = head.find(' ') + 1;
    Message message{.text = buffer.substr(body_start, body_size),
                    .http_path = head.substr(path_start, head.find(' ', path_start) - path_start),
                    .last = has(" HTTP/1.0\r\n") != nullptr || has("\r\nConnection: close") != nullptr};
    buffer.erase(0, body_start + body_size);
    return message;
}

std::string http_response(const std::string& body, bool last) {
    return std::string("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n") +
           (last ? "Connection: close\r\n" : "") + "Content-Length: " + std::to_string(body.size()) +
           "\r\n\r\n" + body;
}

std::string scheme_of(Dialect dialect, bool tls) {
    const std::string transport = tls ? "+tls" : "+tcp";
    switch (dialect) {
        case Dialect::getwork:
            return tls ? "https" : "http";
        case Dialect::classic:
        case Dialect::iron_fish:
        case Dialect::ergo:
            return "stratum" + transport;
        case Dialect::eth_proxy:
            return "stratum1" + transport;
        case Dialect::ethereum_stratum_1:
            return "stratum2" + transport;
        case Dialect::ethereum_stratum_2:
            break;
    }
    return "stratum3" + transport;
}

}  // namespace

struct ScriptedPool::Impl {
    struct Session {
        Connection& connection;
        std::unique_ptr<Conversation> conversation;
        bool dead = false;
    };

    explicit Impl(const PoolOptions& options)
        : state{.options = options, .ledger = Ledger(options), .terms = {options.hashes_per_share}},
          block(options.block),
          server(options.ipv6 ? Loopback::ipv6 : Loopback::ipv4, [this](Connection& each) { serve(each); }) {
        const bool kawpow = options.speaks_kawpow();
        if (kawpow) {
            state.options.dialect = Dialect::classic;
        }
        if (kawpow || options.dialect == Dialect::ethereum_stratum_1 ||
            options.dialect == Dialect::ethereum_stratum_2 || options.dialect == Dialect::iron_fish ||
            options.dialect == Dialect::ergo) {
            state.terms.extranonce = options.extranonce;
        }
    }

    /// Runs the change under the lock, then wakes whoever waits on the record.
    void update(const std::function<void()>& change) {
        const std::scoped_lock lock(mutex);
        change();
        changed.notify_all();
    }

    /// Call under the lock.
    void broadcast(const std::function<std::string(Conversation&)>& tell) {
        for (const Session& session : sessions) {
            if (!session.dead && !stalled) {
                session.connection.send(tell(*session.conversation));
            }
        }
    }

    void tell_terms() {
        broadcast([&](Conversation& miner) { return miner.tell_terms(state.terms); });
    }

    std::string send_jobs(std::size_t count, const JobOptions& options) {
        block = options.block.value_or(block);
        shared_dataset(state.options.algorithm,
                       algorithms::epoch_of_block(state.options.algorithm.epochs(), block).value());
        const std::scoped_lock lock(mutex);
        std::vector<const PoolJob*> jobs(count);
        std::ranges::generate(jobs, [&] { return &state.ledger.add_job(block, state.terms, options); });
        broadcast([&](Conversation& miner) {
            std::string lines;
            for (const PoolJob* job : jobs) {
                lines += miner.tell_job(*job);
            }
            return lines;
        });
        return jobs.at(count - 1)->id;
    }

    void serve(Connection& connection) {
        std::list<Session>::iterator session;
        bool shakes_hands = false;
        update([&] {
            session = sessions.insert(sessions.end(),
                                      {connection, Conversation::start(state, ++state.record.connections)});
            ++state.record.open_connections;
            connection.trickle(byte_by_byte);
            shakes_hands = state.options.certificate && !stalled;
            // A stall swallows the handshake, and then nothing can follow.
            session->dead = state.options.certificate && stalled;
        });
        if (!shakes_hands || shake_hands(connection)) {
            converse(*session);
        }
        update([&] {
            sessions.erase(session);
            --state.record.open_connections;
        });
    }

    bool shake_hands(Connection& connection) {
        const auto name = connection.accept_tls(*state.options.certificate);
        update([&] {
            if (name) {
                state.record.server_names.push_back(*name);
            } else {
                ++state.record.failed_handshakes;
            }
        });
        return name.has_value();
    }

    void converse(Session& session) {
        const auto take = state.options.dialect == Dialect::getwork ? take_http_request : take_line;
        std::string buffer;
        while (session.connection.read(buffer)) {
            while (const auto message = take(buffer)) {
                bool answered = false;
                update([&] { answered = answer(session, *message); });
                if (answered && (message->last || session.conversation->hangs_up())) {
                    session.connection.flush();
                    return;
                }
            }
        }
    }

    bool answer(Session& session, const Message& message) {
        if (session.dead) {
            return false;
        }
        if (stalled) {
            session.conversation->overhear(message.text);
            return false;
        }
        const std::string reply = session.conversation->answer(message.text);
        if (message.http_path.empty()) {
            session.connection.send(reply);
            return true;
        }
        if (auto& logins = state.record.logins; logins.empty() || logins.back().user != message.http_path) {
            logins.push_back({.user = message.http_path});
        }
        session.connection.send(http_response(reply, message.last));
        return true;
    }

    std::mutex mutex;
    std::condition_variable changed;
    PoolState state;
    std::list<Session> sessions;
    std::uint64_t block;
    bool stalled = false;
    bool byte_by_byte = false;
    LoopbackServer server;  // last, so that its threads end first
};

ScriptedPool::ScriptedPool(const PoolOptions& options) : impl_(std::make_unique<Impl>(options)) {
    if (options.first_job) {
        send_job();
    }
    impl_->server.listen();
}

ScriptedPool::~ScriptedPool() = default;

std::uint16_t ScriptedPool::port() const {
    return impl_->server.port();
}

std::string ScriptedPool::url(const std::string& login) const {
    const PoolOptions& options = impl_->state.options;
    return scheme_of(options.dialect, options.certificate.has_value()) + "://" + login +
           (login.empty() ? "" : "@") + (options.ipv6 ? "[::1]:" : "127.0.0.1:") + std::to_string(port());
}

std::string ScriptedPool::send_job(const JobOptions& options) {
    return impl_->send_jobs(1, options);
}

std::string ScriptedPool::send_jobs(std::size_t count) {
    return impl_->send_jobs(count, {});
}

void ScriptedPool::resend_job() {
    impl_->update([&] {
        impl_->broadcast([&](Conversation& miner) { return miner.tell_job(*impl_->state.ledger.current()); });
    });
}

std::size_t ScriptedPool::count_solutions() const {
    PoolJob job;
    impl_->update([&] { job = *impl_->state.ledger.current(); });
    return test::count_solutions(job);
}

void ScriptedPool::set_hashes_per_share(double hashes) {
    impl_->update([&] {
        impl_->state.terms.hashes_per_share = hashes;
        impl_->tell_terms();
    });
}

void ScriptedPool::set_extranonce(const std::string& digits) {
    impl_->update([&] {
        impl_->state.terms.extranonce = digits;
        impl_->tell_terms();
    });
}

void ScriptedPool::send_raw(const std::string& bytes) {
    impl_->update([&] { impl_->broadcast([&](Conversation& /*miner*/) { return bytes; }); });
}

void ScriptedPool::redirect(const std::string& host, std::uint16_t port) {
    impl_->update(
        [&] { impl_->broadcast([&](Conversation& miner) { return miner.tell_redirect(host, port); }); });
}

void ScriptedPool::reject_shares(const std::string& reason) {
    impl_->update([&] { impl_->state.share_refusal = reason; });
}

void ScriptedPool::refuse_logins(const std::string& reason) {
    impl_->update([&] { impl_->state.login_refusal = reason; });
}

void ScriptedPool::drop() {
    impl_->update([&] {
        for (Impl::Session& session : impl_->sessions) {
            session.connection.drop();
        }
    });
}

void ScriptedPool::set_down(bool down) {
    if (down) {
        impl_->server.close();
    } else {
        impl_->server.listen();
    }
}

void ScriptedPool::set_stalled(bool stalled) {
    impl_->update([&] { impl_->stalled = stalled; });
}

void ScriptedPool::go_half_open() {
    impl_->update([&] {
        for (Impl::Session& session : impl_->sessions) {
            session.dead = true;
        }
    });
}

void ScriptedPool::set_byte_by_byte(bool on) {
    impl_->update([&] {
        impl_->byte_by_byte = on;
        for (const Impl::Session& session : impl_->sessions) {
            session.connection.trickle(on);
        }
    });
}

std::size_t ScriptedPool::recompute() const {
    const std::scoped_lock lock(impl_->mutex);
    return impl_->state.ledger.count_wrong_among_unhashed();
}

PoolRecord ScriptedPool::record() const {
    const std::scoped_lock lock(impl_->mutex);
    return impl_->state.record;
}

bool ScriptedPool::wait_until(const std::function<bool(const PoolRecord&)>& condition, Duration limit) const {
    std::unique_lock lock(impl_->mutex);
    return impl_->changed.wait_for(lock, limit, [&] { return condition(impl_->state.record); });
}

bool ScriptedPool::wait_for_valid_shares(std::size_t count, Duration limit) const {
    return wait_until([&](const PoolRecord& seen) { return seen.count(Judgement::valid) >= count; }, limit);
}

bool ScriptedPool::wait_for_more_valid_shares(std::size_t count, Duration limit) const {
    return wait_for_valid_shares(record().count(Judgement::valid) + count, limit);
}

bool ScriptedPool::wait_for_share_of(const std::string& job, Duration limit) const {
    return wait_until([&](const PoolRecord& seen) { return seen.valid_shares_for(job) > 0; }, limit);
}

bool ScriptedPool::wait_for_logins(std::size_t count, Duration limit) const {
    return wait_until([&](const PoolRecord& seen) { return seen.logins.size() >= count; }, limit);
}

}  // namespace adit::test
