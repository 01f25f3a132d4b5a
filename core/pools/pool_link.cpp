#include "pools/pool_link.hpp"

#include "net/host.hpp"
#include "net/tls_trust.hpp"
#include "pools/secrets.hpp"
#include "pools/wallet.hpp"

#include <algorithm>
#include <utility>

namespace adit::pools {
namespace {

using log::Level;

constexpr std::chrono::minutes time_to_prove{1};
constexpr int max_redirects = 5;
constexpr double max_hashrate = 1e18;

/// A redirect can steal a rig's work, so another host needs the user's consent.
bool allows_redirect(const PoolSettings& settings, const std::string& host) {
    return host == settings.url.host ||
           std::ranges::any_of(settings.redirect_hosts,
                               [&](const auto& allowed) { return parse_host(allowed) == host; });
}

}  // namespace

PoolLink::PoolLink(net::Network& network, algorithms::Algorithm algorithm, PoolSettings settings,
                   std::size_t place, const Hash256& client_id, Handlers handlers)
    : network_{network},
      clock_{network.clock()},
      algorithm_{algorithm},
      settings_{std::move(settings)},
      place_{place},
      client_id_{client_id},
      handlers_{std::move(handlers)},
      tls_{settings_.url.tls ? std::make_shared<net::TlsTrust>(settings_.ca_file, settings_.fingerprint)
                             : nullptr},
      memory_file_{settings_.memory_folder, settings_.url, algorithm},
      search_{settings_.url.protocol, algorithm, memory_file_.memory().dialects},
      optional_requests_{memory_file_.memory().refused_methods},
      ledger_{algorithm, handlers_.on_outcome},
      redirect_timer_{clock_},
      expiry_timer_{clock_} {}

void PoolLink::open() {
    if (!attempt_) {
        attempt_ = Attempt{settings_.url.host, settings_.url.port};
        search_.restart();
        optional_requests_.drop_suspicion();
        connect();
    }
}

void PoolLink::close() {
    disconnect();
    redirect_timer_.cancel();
    resumption_.reset();
    attempt_.reset();
}

void PoolLink::submit(Share share) {
    ledger_.add_share(std::move(share), clock_.now());
    send_shares();
}

void PoolLink::report_hashrate(double hashrate) {
    if (job_ && settings_.report_hashrate && optional_requests_.allows(OptionalMethod::hashrate) &&
        hashrate >= 1 && hashrate_reports_.allow(clock_.now())) {
        optional_requests_.record({OptionalMethod::hashrate}, clock_.now());
        connection_->report_hashrate(static_cast<std::uint64_t>(std::min(hashrate, max_hashrate)));
    }
}

void PoolLink::connect() {
    auto url = settings_.url;
    url.host = attempt_->host;
    url.port = attempt_->port;
    progress_ = DialectSearch::Progress::none;
    optional_requests_.on_connect();
    connection_ = std::make_unique<PoolConnection>(
        network_,
        net::Route{attempt_->host, attempt_->port, settings_.proxy, tls_, settings_.timeouts.connect},
        search_.current(),
        DialectSettings{
            .algorithm = algorithm_,
            .url = std::move(url),
            .client_id = client_id_,
            .response_timeout = settings_.timeouts.response,
            .no_work_timeout = settings_.timeouts.no_work_limit(algorithm_.row().block_time),
            .poll_interval = settings_.poll_interval,
            .resumption = std::exchange(resumption_, std::nullopt),
            .proxy_password = settings_.proxy ? settings_.proxy->password : "",
            .detecting = search_.has_more_to_try(),
            .subscribes_to_extranonce = optional_requests_.allows(OptionalMethod::extranonce_subscription)},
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

void PoolLink::on_events(const std::vector<Event>& events) {
    const Job* latest = nullptr;
    bool clean = false;
    for (const auto& event : events) {
        if (const auto* job = std::get_if<Job>(&event)) {
            latest = job;
            clean = clean || job->clean;
        }
        if (!on_event(event)) {
            return;
        }
    }
    if (latest) {
        job_ =
            std::make_shared<const Job>(Job{latest->id, latest->work, clean, place_, latest->network_target});
        ledger_.add_job(job_);
    }
    send_shares();
    if (latest) {
        handlers_.on_job();
    }
}

bool PoolLink::on_event(const Event& event) {
    if (const auto* answer = std::get_if<ShareAnswer>(&event)) {
        return on_answer(*answer);
    }
    if (const auto* redirect = std::get_if<Redirect>(&event)) {
        return on_redirect(*redirect);
    }
    if (const auto* failure = std::get_if<Failure>(&event)) {
        on_failure(*failure);
        return false;
    }
    if (const auto* notice = std::get_if<Notice>(&event)) {
        handlers_.on_notice(*notice);
    } else if (const auto* login = std::get_if<LoggedIn>(&event)) {
        progress_ = DialectSearch::Progress::logged_in;
        if (!login->old_jobs_live) {
            ledger_.forget_jobs();
        }
    } else if (std::holds_alternative<NoWorkYet>(event)) {
        progress_ = DialectSearch::Progress::told_of_no_work;
    } else if (std::holds_alternative<Job>(event) && !working_since_) {
        on_first_job();
    } else if (const auto* request = std::get_if<OptionalRequest>(&event)) {
        optional_requests_.record(*request, clock_.now());
        remember();
    }
    return true;
}

void PoolLink::on_first_job() {
    working_since_ = clock_.now();
    attempt_->gave_work = true;
    search_.confirm();
    optional_requests_.confirm_suspicion();
    remember();
    // A pool that is only being tried, or that keeps dropping, must not fill the log with this.
    handlers_.on_notice({login_reports_.allow(clock_.now()) ? log::Level::info : log::Level::debug,
                         describe_login(settings_.url)});
}

bool PoolLink::on_answer(const ShareAnswer& answer) {
    if (answer.verdict == Verdict::accepted) {
        attempt_->proved = true;
        attempt_->redirects = 0;
    }
    const auto cause = ledger_.record_answer(answer) ? reject_run_.record(answer) : std::nullopt;
    if (cause && run_reports_.allow(clock_.now())) {
        handlers_.on_reject_run(explain_run(*cause, algorithm_, reject_run_.other_reason()));
    }
    if (cause == RejectCause::login) {
        go_down({Failure::Kind::unfit, "the pool no longer accepts the login"});
        return false;
    }
    return true;
}

bool PoolLink::on_redirect(const Redirect& redirect) {
    const auto host = redirect.host.empty() ? attempt_->host : redirect.host;
    const auto port = redirect.port == 0 ? attempt_->port : redirect.port;
    const auto shown = net::authority(Secrets{settings_.url}.quote(host), port);
    if (!allows_redirect(settings_, host)) {
        handlers_.on_notice(
            {log::Level::warning, "refused a redirect to " + shown + ", which is not in redirect_hosts"});
        if (redirect.ends_session) {
            go_down({Failure::Kind::closed, "the pool ended the session"});
        }
        return !redirect.ends_session;
    }
    note_proof_by_time();
    if (++attempt_->redirects > max_redirects) {
        go_down({Failure::Kind::unfit, "too many redirects"});
        return false;
    }
    handlers_.on_notice({log::Level::info, "redirected to " + shown});
    resumption_ = connection_->resumption();
    disconnect();
    attempt_->host = host;
    attempt_->port = port;
    // Shares accepted between redirects must not let a pool reconnect us without pause.
    const auto least_wait = settings_.retry_delay / 4;
    redirect_timer_.start(std::max<Duration>(redirect.wait, least_wait), [this] { connect(); });
    handlers_.on_job();
    return false;
}

void PoolLink::on_failure(const Failure& failure) {
    const bool hung_up = failure.kind == Failure::Kind::closed;
    if (working_since_ && hung_up) {
        optional_requests_.on_hang_up(clock_.now());
        remember();
    }
    if (working_since_ || failure.kind == Failure::Kind::unreachable) {
        go_down(failure);
        return;
    }
    if (hung_up && optional_requests_.suspect_unanswered()) {
        handlers_.on_notice(
            {log::Level::debug, failure.reason + "; trying without mining.extranonce.subscribe"});
        connect();
        return;
    }
    optional_requests_.drop_suspicion();
    const bool goes_on = search_.try_next(failure, progress_);
    remember();
    if (goes_on) {
        handlers_.on_notice(
            {log::Level::debug, failure.reason + "; trying " + std::string{name_of(dialect())}});
        connect();
    } else {
        go_down(search_.failure());
    }
}

void PoolLink::go_down(Failure failure) {
    if (failure.kind == Failure::Kind::closed) {
        note_proof_by_time();
    }
    const Ending ending{std::move(failure), attempt_->gave_work, attempt_->proved};
    // A session is worth resuming only if the network ended it, and only where the next attempt will go.
    const auto kind = ending.failure.kind;
    const bool resumable = (kind == Failure::Kind::closed || kind == Failure::Kind::silent) &&
                           attempt_->host == settings_.url.host && attempt_->port == settings_.url.port;
    auto resumption = resumable ? connection_->resumption() : std::nullopt;
    close();
    resumption_ = std::move(resumption);
    handlers_.on_down(ending);
}

void PoolLink::note_proof_by_time() {
    if (working_since_ && clock_.now() - *working_since_ >= time_to_prove) {
        attempt_->proved = true;
        attempt_->redirects = 0;
    }
}

void PoolLink::remember() {
    memory_file_.save({search_.known(), optional_requests_.refused()});
}

void PoolLink::send_shares() {
    ledger_.expire(clock_.now());
    // Until a connection has a job, nothing tells whether a waiting share is still valid.
    while (job_ && connection_->can_submit()) {
        const auto next = ledger_.take_next();
        if (!next) {
            break;
        }
        connection_->submit(next->share, next->ticket);
    }
    if (const auto expiry = ledger_.next_expiry()) {
        expiry_timer_.start(*expiry - clock_.now(), [this] { send_shares(); });
    }
}

}  // namespace adit::pools
