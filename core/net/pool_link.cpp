#include "net/pool_link.hpp"

#include "net/tls_trust.hpp"
#include "stratum/quote.hpp"

#include <algorithm>
#include <utility>

namespace adit::net {
namespace {

using Clock = std::chrono::steady_clock;
using stratum::Failure;
using stratum::Severity;

constexpr std::chrono::minutes time_to_prove{1};
constexpr int max_redirects = 5;
constexpr double max_hashrate = 1e18;

/// A redirect can steal a rig's work, so another host needs the user's consent.
bool allows_redirect(const PoolSettings& settings, const std::string& host) {
    return host == settings.url.host ||
           std::ranges::any_of(settings.redirect_hosts,
                               [&](const auto& allowed) { return stratum::parse_host(allowed) == host; });
}

}  // namespace

PoolLink::PoolLink(EventLoop& loop, pow::Algorithm algorithm, PoolSettings settings, std::size_t place,
                   const pow::Hash256& client_id, Handlers handlers)
    : loop_{loop},
      algorithm_{algorithm},
      settings_{std::move(settings)},
      place_{place},
      client_id_{client_id},
      handlers_{std::move(handlers)},
      tls_{settings_.url.tls ? std::make_shared<TlsTrust>(settings_.ca_file, settings_.fingerprint)
                             : nullptr},
      search_{settings_.url.protocol, algorithm},
      ledger_{algorithm, handlers_.on_outcome},
      redirect_timer_{loop},
      expiry_timer_{loop} {}

void PoolLink::open() {
    if (!visit_) {
        visit_ = Visit{settings_.url.host, settings_.url.port};
        search_.restart();
        connect();
    }
}

void PoolLink::close() {
    disconnect();
    redirect_timer_.cancel();
    resumption_.reset();
    visit_.reset();
}

void PoolLink::submit(stratum::Share share) {
    ledger_.add_share(std::move(share), Clock::now());
    send_shares();
}

void PoolLink::report_hashrate(double hashrate) {
    if (job_ && settings_.report_hashrate && hashrate >= 1 && hashrate_reports_.allow(Clock::now())) {
        connection_->report_hashrate(static_cast<std::uint64_t>(std::min(hashrate, max_hashrate)));
    }
}

void PoolLink::connect() {
    auto url = settings_.url;
    url.host = visit_->host;
    url.port = visit_->port;
    connection_ = std::make_unique<PoolConnection>(
        loop_, Route{visit_->host, visit_->port, settings_.proxy, tls_, settings_.timeouts.connect},
        search_.current(),
        stratum::DialectSettings{.algorithm = algorithm_,
                                 .url = std::move(url),
                                 .client_id = client_id_,
                                 .response_timeout = settings_.timeouts.response,
                                 .no_work_timeout = settings_.timeouts.no_work,
                                 .poll_interval = settings_.poll_interval,
                                 .resumption = std::exchange(resumption_, std::nullopt)},
        [this](const auto& events) { on_events(events); });
}

void PoolLink::disconnect() {
    if (connection_) {
        ledger_.lose_connection(connection_->unwritten_shares());
    }
    connection_.reset();
    working_since_.reset();
    job_.reset();
    send_shares();
}

void PoolLink::on_events(const std::vector<stratum::Event>& events) {
    const stratum::Job* latest = nullptr;
    bool clean = false;
    for (const auto& event : events) {
        if (const auto* job = std::get_if<stratum::Job>(&event)) {
            latest = job;
            clean = clean || job->clean;
        }
        if (!on_event(event)) {
            return;
        }
    }
    if (latest) {
        job_ = std::make_shared<const stratum::Job>(stratum::Job{latest->id, latest->work, clean, place_});
        ledger_.add_job(job_);
    }
    send_shares();
    if (latest) {
        handlers_.on_job();
    }
}

bool PoolLink::on_event(const stratum::Event& event) {
    if (const auto* answer = std::get_if<stratum::ShareAnswer>(&event)) {
        return on_answer(*answer);
    }
    if (const auto* redirect = std::get_if<stratum::Redirect>(&event)) {
        return on_redirect(*redirect);
    }
    if (const auto* failure = std::get_if<Failure>(&event)) {
        on_failure(*failure);
        return false;
    }
    if (const auto* notice = std::get_if<stratum::Notice>(&event)) {
        handlers_.on_notice(*notice);
    } else if (const auto* login = std::get_if<stratum::LoggedIn>(&event); login && !login->old_jobs_live) {
        ledger_.forget_jobs();
    } else if (std::holds_alternative<stratum::Job>(event) && !working_since_) {
        working_since_ = Clock::now();
        visit_->gave_work = true;
        search_.confirm();
    } else if (std::holds_alternative<stratum::HashrateRefused>(event)) {
        settings_.report_hashrate = false;
        handlers_.on_notice({Severity::debug, "the pool takes no hashrate reports"});
    }
    return true;
}

bool PoolLink::on_answer(const stratum::ShareAnswer& answer) {
    if (answer.verdict == stratum::Verdict::accepted) {
        visit_->proved = true;
        visit_->redirects = 0;
    }
    const auto cause = ledger_.settle(answer) ? reject_run_.record(answer) : std::nullopt;
    if (cause && run_reports_.allow(Clock::now())) {
        handlers_.on_reject_run(explain_run(*cause, algorithm_));
    }
    if (cause == stratum::RejectCause::login) {
        go_down({Failure::Kind::unfit, "the pool no longer accepts the login"});
        return false;
    }
    return true;
}

bool PoolLink::on_redirect(const stratum::Redirect& redirect) {
    const auto host = redirect.host.empty() ? visit_->host : redirect.host;
    const auto port = redirect.port == 0 ? visit_->port : redirect.port;
    const auto shown = stratum::authority(stratum::quote_pool(host, settings_.url.password), port);
    if (!allows_redirect(settings_, host)) {
        handlers_.on_notice(
            {Severity::warning, "refused a redirect to " + shown + ", which is not in redirect_hosts"});
        if (redirect.ends_session) {
            go_down({Failure::Kind::closed, "the pool ended the session"});
        }
        return !redirect.ends_session;
    }
    note_proof_by_time();
    if (++visit_->redirects > max_redirects) {
        go_down({Failure::Kind::unfit, "too many redirects"});
        return false;
    }
    handlers_.on_notice({Severity::info, "redirected to " + shown});
    resumption_ = connection_->resumption();
    disconnect();
    visit_->host = host;
    visit_->port = port;
    // Shares accepted between redirects must not let a pool reconnect us without pause.
    const auto least_wait = settings_.retry_delay / 4;
    redirect_timer_.start(std::max<stratum::Duration>(redirect.wait, least_wait), [this] { connect(); });
    handlers_.on_job();
    return false;
}

void PoolLink::on_failure(const Failure& failure) {
    if (working_since_ || failure.kind == Failure::Kind::unreachable ||
        failure.kind == Failure::Kind::no_work) {
        go_down(failure);
    } else if (search_.try_next(failure.reason)) {
        handlers_.on_notice(
            {Severity::debug, failure.reason + "; trying " + std::string{name_of(dialect())}});
        connect();
    } else {
        go_down({failure.kind, search_.reasons()});
    }
}

void PoolLink::go_down(Failure failure) {
    if (failure.kind == Failure::Kind::closed) {
        note_proof_by_time();
    }
    const Ending ending{std::move(failure), visit_->gave_work, visit_->proved};
    // A session is worth resuming only if the network ended it, and only where the next attempt will go.
    const auto kind = ending.failure.kind;
    const bool resumable = (kind == Failure::Kind::closed || kind == Failure::Kind::silent) &&
                           visit_->host == settings_.url.host && visit_->port == settings_.url.port;
    auto resumption = resumable ? connection_->resumption() : std::nullopt;
    close();
    resumption_ = std::move(resumption);
    handlers_.on_down(ending);
}

void PoolLink::note_proof_by_time() {
    if (working_since_ && Clock::now() - *working_since_ >= time_to_prove) {
        visit_->proved = true;
        visit_->redirects = 0;
    }
}

void PoolLink::send_shares() {
    ledger_.expire(Clock::now());
    // Until a connection has a job, nothing tells whether a waiting share is still valid.
    while (job_ && connection_->can_submit()) {
        const auto next = ledger_.take_next();
        if (!next) {
            break;
        }
        connection_->submit(next->share, next->ticket);
    }
    if (const auto expiry = ledger_.next_expiry()) {
        expiry_timer_.start(*expiry - Clock::now(), [this] { send_shares(); });
    }
}

}  // namespace adit::net
