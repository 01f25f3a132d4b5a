// A dialect is one connection's protocol as a state machine. It takes bytes and the time, and gives events
// and bytes. It has no socket and no clock.
#pragma once

#include "algorithms/algorithm.hpp"
#include "base/clock.hpp"
#include "base/pacing.hpp"
#include "net/channel.hpp"
#include "net/line_buffer.hpp"
#include "pools/dialects/events.hpp"
#include "pools/dialects/message.hpp"
#include "pools/dialects/request_table.hpp"
#include "pools/secrets.hpp"
#include "pools/url.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace adit::pools {

inline constexpr std::string_view user_agent = "Adit/" ADIT_VERSION;

using algorithms::DialectKind;

/// What a pool has set for the jobs to come.
struct JobTerms {
    std::optional<Hash256> target;
    std::optional<algorithms::Extranonce> extranonce;
    std::optional<std::uint32_t> epoch;
};

/// What the next connection needs to continue a session.
struct Resumption {
    std::string session;
    JobTerms terms;
    std::optional<Job> job;
};

struct DialectSettings {
    algorithms::Algorithm algorithm;
    PoolUrl url;
    Hash256 client_id{};  ///< It tells this rig from others in hashrate reports.
    std::chrono::milliseconds response_timeout{10'000};
    std::chrono::milliseconds no_work_timeout{180'000};
    std::chrono::milliseconds poll_interval{500};
    std::optional<Resumption> resumption;
    std::string proxy_password;  ///< It is only needed to mask it in the pool's words.
    /// Other dialects wait to be tried, so the first job is due within the response timeout.
    bool detecting = false;
    bool subscribes_to_extranonce = true;
};

/// Does what all dialects share: framing, tracking requests, timeouts, and the messages that any pool may
/// send. Each dialect is a subclass, which refuses a message by throwing BadMessage. After a Failure, a
/// dialect ignores all calls.
class Dialect {
public:
    /// Even in one burst, this many shares stay under the 10 KiB that some pools take for a flood.
    static constexpr std::size_t max_unanswered_shares = 32;

    virtual ~Dialect() = default;

    /// Greets the pool. Call it first, once connected.
    void start(Time now);
    /// Takes bytes from the pool. For getwork, each line is the body of one HTTP response, in the order of
    /// the requests.
    void receive(std::string_view bytes, Time now);
    /// Handles timeouts and polls. Call it when deadline() has come.
    void advance(Time now);
    Time deadline() const;

    bool can_submit() const;
    /// Sends a share, and may be called only while can_submit(). The ticket comes back in a ShareAnswer. The
    /// call itself gives output, but no event.
    void submit(const Share& share, std::uint64_t ticket, Time now);
    /// Sends the rate in hashes per second. The call gives output, but no event.
    void report_hashrate(std::uint64_t hashrate, Time now);

    std::vector<Event> take_events() { return std::exchange(events_, {}); }
    /// Returns what is to be sent to the pool, in whole lines.
    std::string take_output() { return std::exchange(output_, {}); }

    virtual std::optional<Resumption> resumption() const { return std::nullopt; }

protected:
    struct Style {
        bool jsonrpc_member = false;    ///< Each message carries "jsonrpc": "2.0".
        bool replies_in_order = false;  ///< Only replies come, and in order, so ids do not matter.
        std::string_view params_member = "params";
    };

    struct Call {
        std::string_view method;     ///< It must be a literal, since it is kept.
        json::value params;          ///< They are left out if null.
        bool worker_member = false;  ///< The message carries "worker", if the URL names one.
    };

    /// What a request of the handshake does, which decides what its refusal means.
    enum class Step { greeting, login, greeting_with_login };

    Dialect(DialectSettings settings, Style style);

    /// Sends the first request.
    virtual void greet() = 0;
    /// Turns a reply that is not JSON-RPC into one that is, before anything else reads it.
    virtual void rewrite_as_rpc(Message& /*message*/) const {}
    virtual bool is_notification(const Message& message) const { return !message.method.empty(); }
    /// Handles a message that is no reply. Returns false for a method that it does not know.
    virtual bool on_notification(const Message& /*message*/) { return false; }
    /// This is called at the time given to wake_after().
    virtual void on_wake() {}
    virtual Call share_call(const Share& share) const = 0;
    /// Returns nothing if the dialect has no such report.
    virtual std::optional<Call> hashrate_call(std::uint64_t hashrate) const;
    virtual bool succeeded(const Message& reply) const { return reply.succeeded(); }
    /// May change the answer to a share before it becomes an event.
    virtual void amend_answer(const Message& /*reply*/, ShareAnswer& /*answer*/) const {}
    /// This is called after the answer's event.
    virtual void on_share_reply(const Message& /*reply*/) {}

    void request(Purpose purpose, Call call, std::function<void(const Message&)> on_reply);
    /// Sends a request of the handshake, whose refusal ends the connection.
    void handshake(Call call, Step step, std::function<void(const Message&)> on_success);
    /// Sends mining.authorize.
    void authorize(std::function<void(const Message&)> on_success);
    /// Reads a subscription's [session, extranonce], subscribes to changes of the extranonce, and authorizes.
    void take_extranonce_and_log_in(const json::value& subscription);
    void log_in(LoggedIn event = {});
    /// Passes a job on, with the extranonce in force. A job that comes before the login waits for it.
    void offer(Job job);
    /// Offers a job that was polled for, unless it is the same as the last.
    void offer_if_new(Job job);
    /// Records that the pool has shown that it speaks this dialect, so its first job may take as long as any
    /// other.
    void note_no_work_yet();
    /// Records that the pool says it has run out of work, so a new job is due within the response timeout.
    void note_end_of_work();
    /// An unusable extranonce ends the connection, since every later share would be wrong.
    void set_extranonce(const json::value& value);
    void wake_after(Duration delay) { wake_at_ = now_ + delay; }
    template <typename Happened>
    void emit(Happened event) {
        if (!failed_) {
            events_.emplace_back(std::move(event));
        }
    }
    /// Emits a notice, unless there have been too many lately.
    void notify(log::Level level, std::string text);
    void fail(Failure::Kind kind, std::string reason, Failure::Refused refused = Failure::Refused::nothing);

    const DialectSettings& settings() const { return settings_; }
    const RequestTable& requests() const { return requests_; }
    const std::optional<Job>& last_job() const { return last_job_; }
    bool logged_in() const { return logged_in_; }
    JobTerms& terms() { return terms_; }
    const JobTerms& terms() const { return terms_; }
    /// Shortens the pool's words and masks any secret in them.
    std::string quote(std::string_view words) const { return secrets_.quote(words); }
    /// Returns the pool's reason for a request's failure.
    std::string reason_of(const Message& reply) const;

private:
    void request_optional(OptionalMethod method, Call call);
    void fail_handshake(Step step, const Message& reply);
    void await_job(std::chrono::milliseconds timeout);
    void handle_line(std::string_view line);
    void handle_reply(const Message& reply);
    void handle_common_notification(const Message& message);
    void on_bad_message(const std::string& why);
    void expire(const Request& request);
    void announce_job();
    void write(json::object message);

    DialectSettings settings_;
    Style style_;
    Secrets secrets_;
    net::LineBuffer lines_;
    RequestTable requests_;
    JobTerms terms_;
    std::optional<Job> last_job_;
    std::vector<Event> events_;
    std::string output_;

    Time now_;
    Time last_heard_;
    Time wake_at_ = Time::max();
    Time job_due_ = Time::max();
    std::chrono::milliseconds job_timeout_{};
    bool has_no_work_yet_ = false;
    bool logged_in_ = false;
    bool failed_ = false;
    bool answers_polls_ = false;
    int refused_since_job_ = 0;
    RateLimit warnings_{5, std::chrono::minutes{1}};
    RateLimit other_notices_{5, std::chrono::minutes{1}};
};

std::unique_ptr<Dialect> make_dialect(DialectKind kind, DialectSettings settings);

/// Lists the dialects that a URL's scheme allows for the algorithm, in the order to try them.
std::vector<DialectKind> dialects_of(Protocol protocol, algorithms::Algorithm algorithm);

/// Says why the algorithm cannot be mined at a URL of this kind, and the remedy.
std::optional<std::string> scheme_mistake(Protocol protocol, algorithms::Algorithm algorithm);

std::string_view name_of(DialectKind kind);

/// Says how getwork's lines travel over HTTP. A URL with a password gives basic authentication.
net::HttpPosts getwork_posts(const PoolUrl& url);

// make_dialect() calls these, which the files of the subclasses define.
std::unique_ptr<Dialect> make_getwork(DialectSettings settings);
std::unique_ptr<Dialect> make_classic(DialectSettings settings);
std::unique_ptr<Dialect> make_eth_proxy(DialectSettings settings);
std::unique_ptr<Dialect> make_ethereum_stratum_1(DialectSettings settings);
std::unique_ptr<Dialect> make_ethereum_stratum_2(DialectSettings settings);
std::unique_ptr<Dialect> make_kawpow(DialectSettings settings);
std::unique_ptr<Dialect> make_iron_fish(DialectSettings settings);
std::unique_ptr<Dialect> make_ergo(DialectSettings settings);

}  // namespace adit::pools
