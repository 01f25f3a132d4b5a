#include "pools/dialects/dialect.hpp"

#include "base/hash.hpp"
#include "pools/dialects/fields.hpp"

#include <boost/json/serialize.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace adit::pools {
namespace {

constexpr int max_refused_between_jobs = 100;
constexpr std::size_t max_optional_requests = 2;
constexpr std::int64_t max_redirect_wait_seconds = 30;

std::string seconds_text(std::chrono::milliseconds time) {
    return time.count() % 1000 == 0 ? std::to_string(time.count() / 1000) + " s"
                                    : std::to_string(time.count()) + " ms";
}

/// Reads client.reconnect [host, port, wait], of which any may be missing.
Redirect read_client_reconnect(const json::value& params) {
    const auto& port = element(params, 1);
    auto redirect = read_redirect(element(params, 0), port.is_null() ? 0 : integer_of(port));
    const auto wait = integer_of(element(params, 2)).value_or(0);
    redirect.wait = std::chrono::seconds{std::clamp<std::int64_t>(wait, 0, max_redirect_wait_seconds)};
    return redirect;
}

struct Entry {
    DialectKind kind;
    std::string_view name;
    std::unique_ptr<Dialect> (*make)(DialectSettings);
    bool jobs_fit_getwork = true;  ///< getwork and eth-proxy can carry the same jobs.
};

constexpr std::array entries{
    Entry{DialectKind::getwork, "getwork", make_getwork},
    Entry{DialectKind::classic, "classic stratum", make_classic},
    Entry{DialectKind::eth_proxy, "eth-proxy", make_eth_proxy},
    Entry{DialectKind::ethereum_stratum_1, "EthereumStratum/1.0.0", make_ethereum_stratum_1},
    Entry{DialectKind::ethereum_stratum_2, "EthereumStratum/2.0.0", make_ethereum_stratum_2},
    Entry{DialectKind::kawpow, "KawPow stratum", make_kawpow},
    Entry{DialectKind::iron_fish, "Iron Fish stratum", make_iron_fish, false},
    Entry{DialectKind::ergo, "Ergo stratum", make_ergo, false},
};

const Entry& entry_of(DialectKind kind) {
    return *std::ranges::find(entries, kind, &Entry::kind);
}

bool fits_getwork(algorithms::Algorithm algorithm) {
    return entry_of(algorithm.row().dialects.front()).jobs_fit_getwork;
}

}  // namespace

std::unique_ptr<Dialect> make_dialect(DialectKind kind, DialectSettings settings) {
    return entry_of(kind).make(std::move(settings));
}

std::vector<DialectKind> dialects_of(Protocol protocol, algorithms::Algorithm algorithm) {
    using enum DialectKind;
    std::vector dialects = algorithm.row().dialects;
    if (!fits_getwork(algorithm)) {
        return dialects;
    }
    // A scheme that names a dialect which the algorithm's pools do not speak leaves the choice to the row.
    const auto only = [&dialects](DialectKind named) {
        return std::ranges::count(dialects, named) > 0 ? std::vector{named} : dialects;
    };
    switch (protocol) {
        case Protocol::getwork:
            return {getwork};
        case Protocol::ethereum_stratum_1:
            return only(ethereum_stratum_1);
        case Protocol::ethereum_stratum_2:
            return only(ethereum_stratum_2);
        case Protocol::eth_proxy:
            // eth-proxy can carry the algorithm's jobs, so it is tried even if the row does not list it.
            if (std::ranges::count(dialects, eth_proxy) == 0) {
                dialects.insert(dialects.begin(), eth_proxy);
                return dialects;
            }
            return {eth_proxy};
        case Protocol::classic_first:
            std::ranges::stable_partition(dialects,
                                          [](auto kind) { return kind == eth_proxy || kind == classic; });
            break;
        case Protocol::detect:
            break;
    }
    return dialects;
}

std::optional<std::string> scheme_mistake(Protocol protocol, algorithms::Algorithm algorithm) {
    if (protocol != Protocol::getwork || fits_getwork(algorithm)) {
        return std::nullopt;
    }
    return std::string{algorithm.name()} +
           " cannot be mined over HTTP (getwork): give a stratum pool, as in stratum://WALLET.rig1@host:port";
}

std::string_view name_of(DialectKind kind) {
    return entry_of(kind).name;
}

Dialect::Dialect(DialectSettings settings, Style style)
    : settings_{std::move(settings)}, style_{style}, secrets_{settings_.url, settings_.proxy_password} {}

void Dialect::start(Time now) {
    now_ = now;
    greet();
}

void Dialect::receive(std::string_view bytes, Time now) {
    now_ = last_heard_ = now;
    while (!failed_) {
        const auto line = lines_.take_line(bytes);
        if (!line) {
            break;
        }
        handle_line(*line);
    }
    if (lines_.overflowed()) {
        fail(Failure::Kind::unfit, "the pool sent a line longer than " +
                                       std::to_string(net::LineBuffer::max_line_bytes) + " bytes");
    }
}

void Dialect::advance(Time now) {
    now_ = now;
    while (requests_.oldest() && requests_.oldest()->sent + settings_.response_timeout <= now) {
        expire(*requests_.take_oldest());
    }
    if (job_due_ <= now) {
        fail(Failure::Kind::no_work, "no new work for " + seconds_text(job_timeout_));
    }
    if (!failed_ && wake_at_ <= now) {
        wake_at_ = Time::max();
        on_wake();
    }
}

Time Dialect::deadline() const {
    const auto* oldest = requests_.oldest();
    const auto reply_due = oldest ? oldest->sent + settings_.response_timeout : Time::max();
    return failed_ ? Time::max() : std::min({reply_due, job_due_, wake_at_});
}

bool Dialect::can_submit() const {
    return logged_in_ && !failed_ && requests_.count(Purpose::share) < max_unanswered_shares;
}

void Dialect::submit(const Share& share, std::uint64_t ticket, Time now) {
    now_ = now;
    request(Purpose::share, share_call(share), [this, ticket, now](const Message& reply) {
        ShareAnswer answer{.ticket = ticket,
                           .latency = std::chrono::duration_cast<std::chrono::microseconds>(now_ - now)};
        if (!succeeded(reply)) {
            answer.cause = reject_cause(reply.error.value_or(RpcError{}));
            answer.verdict = answer.cause == RejectCause::stale ? Verdict::stale : Verdict::rejected;
        }
        if (reply.error || answer.verdict != Verdict::accepted) {
            answer.reason = reason_of(reply);
        }
        amend_answer(reply, answer);
        emit(std::move(answer));
        on_share_reply(reply);
    });
}

void Dialect::report_hashrate(std::uint64_t hashrate, Time now) {
    now_ = now;
    if (auto call = hashrate_call(hashrate); call && logged_in_) {
        request_optional(OptionalMethod::hashrate, std::move(*call));
    }
}

std::optional<Dialect::Call> Dialect::hashrate_call(std::uint64_t hashrate) const {
    // The rate is padded to 32 digits, as pools are used to from ethminer.
    const auto rate = "0x" + nonce_to_hex(0) + nonce_to_hex(hashrate);
    return Call{"eth_submitHashrate", json::array{rate, "0x" + to_hex(settings_.client_id)}, true};
}

void Dialect::request(Purpose purpose, Call call, std::function<void(const Message&)> on_reply) {
    const bool is_limited = purpose == Purpose::poll || purpose == Purpose::optional;
    if (failed_ || (is_limited && requests_.count(purpose) >= max_optional_requests)) {
        return;
    }
    json::object message;
    message["id"] = requests_.add(
        {.purpose = purpose, .method = call.method, .sent = now_, .on_reply = std::move(on_reply)});
    message["method"] = call.method;
    if (!call.params.is_null()) {
        message[style_.params_member] = std::move(call.params);
    }
    if (call.worker_member && !settings_.url.worker.empty()) {
        message["worker"] = settings_.url.worker;
    }
    write(std::move(message));
}

void Dialect::request_optional(OptionalMethod method, Call call) {
    request(Purpose::optional, std::move(call), [this, method](const Message& reply) {
        using enum OptionalRequest::State;
        const auto refusal = says_unknown_method(reply) ? unknown_to_pool : refused;
        emit(OptionalRequest{method, reply.error && !succeeded(reply) ? refusal : taken});
    });
}

void Dialect::handshake(Call call, Step step, std::function<void(const Message&)> on_success) {
    request(Purpose::handshake, std::move(call),
            [this, step, on_success = std::move(on_success)](const Message& reply) {
                if (!succeeded(reply)) {
                    fail_handshake(step, reply);
                    return;
                }
                try {
                    on_success(reply);
                } catch (const BadMessage& bad) {
                    fail(Failure::Kind::unfit,
                         std::string{"the handshake's reply is unusable: "} + bad.what(),
                         step == Step::greeting ? Failure::Refused::dialect : Failure::Refused::nothing);
                }
            });
}

void Dialect::fail_handshake(Step step, const Message& reply) {
    using enum Failure::Refused;
    const bool wrong_dialect = step != Step::login && says_unknown_method(reply);
    if (wrong_dialect || step == Step::greeting) {
        fail(Failure::Kind::unfit, "greeting refused: " + reason_of(reply),
             wrong_dialect ? dialect : nothing);
    } else {
        fail(Failure::Kind::unfit, "login refused: " + reason_of(reply),
             says_wrong_wallet(reply) ? wallet : login);
    }
}

void Dialect::authorize(std::function<void(const Message&)> on_success) {
    const auto& url = settings_.url;
    handshake({"mining.authorize", json::array{user_and_worker(url) + url.path, url.password}}, Step::login,
              std::move(on_success));
}

void Dialect::take_extranonce_and_log_in(const json::value& subscription) {
    if (const auto& extranonce = element(subscription, 1); !text_of(extranonce).empty()) {
        set_extranonce(extranonce);
    }
    if (settings_.subscribes_to_extranonce) {
        emit(OptionalRequest{OptionalMethod::extranonce_subscription});
        request_optional(OptionalMethod::extranonce_subscription,
                         {"mining.extranonce.subscribe", json::array{}});
    }
    authorize([this](const Message&) { log_in(); });
}

void Dialect::log_in(LoggedIn event) {
    logged_in_ = true;
    await_job(settings_.detecting ? std::min(settings_.response_timeout, settings_.no_work_timeout)
                                  : settings_.no_work_timeout);
    emit(event);
    if (last_job_) {
        announce_job();
    }
}

void Dialect::offer(Job job) {
    job.work.extranonce = terms_.extranonce.value_or(algorithms::Extranonce{});
    job.clean = job.clean || (!logged_in_ && last_job_ && last_job_->clean);
    last_job_ = std::move(job);
    if (logged_in_) {
        announce_job();
    }
}

void Dialect::offer_if_new(Job job) {
    const auto same = [&job](const algorithms::Work& work) {
        return work.header == job.work.header && work.epoch == job.work.epoch &&
               work.target == job.work.target;
    };
    if (!last_job_ || !same(last_job_->work)) {
        offer(std::move(job));
    }
}

void Dialect::note_no_work_yet() {
    if (!last_job_ && !std::exchange(has_no_work_yet_, true)) {
        await_job(settings_.no_work_timeout);
        emit(NoWorkYet{});
    }
}

void Dialect::note_end_of_work() {
    if (!last_job_) {
        note_no_work_yet();
    } else if (now_ + settings_.response_timeout < job_due_) {
        await_job(settings_.response_timeout);
    }
}

void Dialect::await_job(std::chrono::milliseconds timeout) {
    job_timeout_ = timeout;
    job_due_ = now_ + timeout;
}

void Dialect::announce_job() {
    await_job(settings_.no_work_timeout);
    refused_since_job_ = 0;
    emit(*last_job_);
}

void Dialect::set_extranonce(const json::value& value) {
    const auto extranonce = parse_extranonce(value);
    if (!extranonce) {
        fail(Failure::Kind::unfit, "the pool's extranonce is not hex, or leaves no nonces to search");
        return;
    }
    // A job that overtook the session's first extranonce needs it too.
    if (!logged_in_ && last_job_ && !terms_.extranonce) {
        last_job_->work.extranonce = *extranonce;
    }
    terms_.extranonce = extranonce;
}

void Dialect::notify(log::Level level, std::string text) {
    if ((level == log::Level::warning ? warnings_ : other_notices_).allow(now_)) {
        emit(Notice{level, std::move(text)});
    }
}

void Dialect::fail(Failure::Kind kind, std::string reason, Failure::Refused refused) {
    emit(Failure{kind, std::move(reason), refused});
    failed_ = true;
}

std::string Dialect::reason_of(const Message& reply) const {
    if (!reply.error) {
        return "no reason given";
    }
    return reply.error->text.empty() ? "error " + quote(std::to_string(reply.error->code))
                                     : quote(reply.error->text);
}

void Dialect::handle_line(std::string_view line) {
    if (!style_.replies_in_order && line.find_first_not_of(" \t\r") == std::string_view::npos) {
        return;
    }
    try {
        auto message = parse_message(line);
        rewrite_as_rpc(message);
        if (style_.replies_in_order || !is_notification(message)) {
            handle_reply(message);
        } else if (!on_notification(message)) {
            handle_common_notification(message);
        }
    } catch (const BadMessage& bad) {
        on_bad_message(bad.what());
    }
}

void Dialect::handle_reply(const Message& reply) {
    const auto answered = style_.replies_in_order ? requests_.take_oldest() : requests_.take_answered(reply);
    if (answered) {
        answers_polls_ = answers_polls_ || answered->purpose == Purpose::poll;
        answered->on_reply(reply);
    } else if (reply.error) {
        notify(log::Level::warning, "the pool reports an error: " + reason_of(reply));
    }
}

void Dialect::handle_common_notification(const Message& message) {
    const auto respond = [&](std::string_view key, json::value value) {
        if (message.id.is_number() || message.id.is_string()) {
            json::object response;
            response["id"] = message.id;
            response[key] = std::move(value);
            write(std::move(response));
        }
    };
    if (message.method == "client.get_version") {
        respond("result", json::string{user_agent});
    } else if (message.method == "mining.ping") {
        respond("result", "pong");
    } else if (message.method == "client.reconnect") {
        emit(read_client_reconnect(message.params));
    } else if (message.method == "client.show_message") {
        notify(log::Level::info, "the pool says: " + quote(text_of(element(message.params, 0))));
    } else {
        notify(log::Level::debug, "ignored the unknown method " + quote(message.method));
        respond("error", json::object{{"code", -32601}, {"message", "Method not found"}});
    }
}

void Dialect::on_bad_message(const std::string& why) {
    if (style_.replies_in_order) {
        fail(Failure::Kind::unfit, "refused a reply: " + why);
    } else if (++refused_since_job_ >= max_refused_between_jobs) {
        fail(Failure::Kind::unfit, "too many bad messages, the last because " + why);
    } else {
        notify(log::Level::warning, "refused a message: " + why);
    }
}

void Dialect::expire(const Request& request) {
    const bool needed =
        style_.replies_in_order || request.purpose == Purpose::handshake || request.purpose == Purpose::share;
    // Silence after a poll means something only from a pool that has answered one before.
    const bool gone_quiet = request.purpose == Purpose::poll && answers_polls_ && last_heard_ <= request.sent;
    if (needed || gone_quiet) {
        fail(Failure::Kind::silent, "no response to " + std::string{request.method} + " within " +
                                        seconds_text(settings_.response_timeout));
    }
}

void Dialect::write(json::object message) {
    if (style_.jsonrpc_member) {
        message["jsonrpc"] = "2.0";
    }
    output_ += json::serialize(message);
    output_ += '\n';
}

}  // namespace adit::pools
