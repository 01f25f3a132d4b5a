// What the dialects share: framing, request tracking, timeouts, and the messages that any pool may send.
#pragma once

#include "base/rate_limit.hpp"
#include "net/line_buffer.hpp"
#include "pools/dialects/dialect.hpp"
#include "pools/dialects/message.hpp"
#include "pools/dialects/request_table.hpp"
#include "pools/secrets.hpp"

namespace adit::pools {

/// A handler refuses a message by throwing BadMessage.
class RpcDialect : public Dialect {
public:
    void start(Time now) final;
    void receive(std::string_view bytes, Time now) final;
    void advance(Time now) final;
    Time deadline() const final;
    bool can_submit() const final;
    void submit(const Share& share, std::uint64_t ticket, Time now) final;
    void report_hashrate(std::uint64_t hashrate, Time now) final;
    std::vector<Event> take_events() final;
    std::string take_output() final;

protected:
    struct Style {
        bool jsonrpc_member = false;
        bool replies_in_order = false;  ///< and nothing else comes, so that ids do not matter
    };

    struct Call {
        std::string_view method;  ///< a literal
        json::value params;       ///< left out if null
        bool worker_member = false;
    };

    enum class Step { greeting, login, greeting_with_login };

    RpcDialect(DialectSettings settings, Style style);

    virtual void greet() = 0;
    virtual bool is_notification(const Message& message) const { return !message.method.empty(); }
    /// Returns false for a method that it does not know.
    virtual bool on_notification(const Message& /*message*/) { return false; }
    /// Called at the time given to wake_after().
    virtual void on_wake() {}
    virtual Call share_call(const Share& share) const = 0;
    virtual Call hashrate_call(std::uint64_t hashrate) const;
    virtual bool succeeded(const Message& reply) const { return reply.succeeded(); }
    /// May amend the answer before it becomes an event.
    virtual void review(const Message& /*reply*/, ShareAnswer& /*answer*/) const {}
    /// Called after the answer's event.
    virtual void on_share_reply(const Message& /*reply*/) {}

    void request(Purpose purpose, Call call, std::function<void(const Message&)> on_reply);
    /// A step of the handshake. A refusal is a failure.
    void handshake(Call call, Step step, std::function<void(const Message&)> on_success);
    /// mining.authorize, then on_success.
    void authorize(std::function<void(const Message&)> on_success);
    /// What follows a subscription's [session, extranonce], where the extranonce may change later.
    void take_extranonce_and_log_in(const json::value& subscription);
    void log_in(LoggedIn event = {});
    /// Gives the job the extranonce in force. A job that comes before the login waits for it.
    void offer(Job job);
    /// For work that is asked for, where the same again is no news.
    void offer_if_new(Job job);
    /// The pool has shown that it speaks this dialect, so its first job may take as long as any other.
    void note_no_work_yet();
    /// Fails on an unusable one, since every later share would be wrong.
    void set_extranonce(const json::value& value);
    void wake_after(Duration delay) { wake_at_ = now_ + delay; }
    template <typename Happened>
    void emit(Happened event) {
        if (!failed_) {
            events_.emplace_back(std::move(event));
        }
    }
    void remark(log::Level severity, std::string text);
    void fail(Failure::Kind kind, std::string reason, Failure::Refused refused = Failure::Refused::nothing);

    const DialectSettings& settings() const { return settings_; }
    const RequestTable& requests() const { return requests_; }
    const std::optional<Job>& last_job() const { return last_job_; }
    bool logged_in() const { return logged_in_; }
    Terms& terms() { return terms_; }
    const Terms& terms() const { return terms_; }
    std::string quote(std::string_view words) const;
    /// Why the pool says that a request failed.
    std::string reason_of(const Message& reply) const;

private:
    void request_optional(OptionalMethod method, Call call);
    void fail_handshake(Step step, const Message& reply);
    void await_job(std::chrono::milliseconds timeout);
    void handle_line(std::string_view line);
    void handle_reply(const Message& reply);
    void handle_common_notification(const Message& message);
    void refuse(const std::string& why);
    void expire(const Request& request);
    void announce_job();
    void write(json::object message);

    DialectSettings settings_;
    Style style_;
    Secrets secrets_;
    net::LineBuffer lines_;
    RequestTable requests_;
    Terms terms_;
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
    RateLimit remarks_{5, std::chrono::minutes{1}};
};

}  // namespace adit::pools
