#pragma once

#include "base/pacing.hpp"
#include "pools/dialect_search.hpp"
#include "pools/pool_connection.hpp"
#include "pools/pool_memory.hpp"
#include "pools/pool_settings.hpp"
#include "pools/share_ledger.hpp"

namespace adit::pools {

/// Talks to one pool of the list over any number of connections. It finds the pool's dialect, follows its
/// redirects and keeps its shares. The failover decides when it connects.
class PoolLink {
public:
    /// Says why the link has closed itself, and how far it had got.
    struct Ending {
        Failure failure;
        bool gave_work = false;
        bool proved = false;  ///< The pool accepted a share, or gave work for a minute.
    };

    /// on_job and on_down are never called from within a call to the link, and may call it.
    struct Handlers {
        std::function<void()> on_job;                ///< job() has changed, perhaps to null.
        std::function<void(const Ending&)> on_down;  ///< The link has closed itself.
        std::function<void(ShareOutcome)> on_outcome;
        std::function<void(const Notice&)> on_notice;
        std::function<void(const std::string&)> on_reject_run;
    };

    PoolLink(net::Network& network, algorithms::Algorithm algorithm, PoolSettings settings, std::size_t place,
             const Hash256& client_id, Handlers handlers);

    /// Starts afresh from the configured address, unless it is open already.
    void open();
    void close();

    void submit(Share share);
    /// Tells the pool the hashrate, unless the last report is recent.
    void report_hashrate(double hashrate);

    /// Returns the latest job, or null unless the present connection has given one.
    const std::shared_ptr<const Job>& job() const { return job_; }
    const PoolSettings& settings() const { return settings_; }
    DialectKind dialect() const { return search_.current(); }

private:
    /// This lasts from open() to close(), through detection and redirects.
    struct Attempt {
        std::string host;
        std::uint16_t port = 0;
        int redirects = 0;  ///< Counted since the pool last proved itself.
        bool gave_work = false;
        bool proved = false;
    };

    void connect();
    void disconnect();
    void on_events(const std::vector<Event>& events);
    /// These return false if they have ended the connection.
    bool on_event(const Event& event);
    bool on_answer(const ShareAnswer& answer);
    bool on_redirect(const Redirect& redirect);
    void on_first_job();
    void on_failure(const Failure& failure);
    void go_down(Failure failure);
    /// Counts the pool as proved if it has given work for long enough.
    void note_proof_by_time();
    void send_shares();
    /// Saves what has been learnt about the pool.
    void remember();

    net::Network& network_;
    Clock& clock_;
    algorithms::Algorithm algorithm_;
    PoolSettings settings_;
    std::size_t place_;
    Hash256 client_id_;
    Handlers handlers_;
    std::shared_ptr<net::TlsTrust> tls_;
    PoolMemoryFile memory_file_;
    DialectSearch search_;
    OptionalRequests optional_requests_;
    ShareLedger ledger_;
    RejectRun reject_run_;
    RateLimit run_reports_{3, std::chrono::minutes{1}};
    RateLimit login_reports_{3, std::chrono::minutes{10}};
    RateLimit hashrate_reports_{1, std::chrono::minutes{1}};
    std::optional<Resumption> resumption_;
    Timer redirect_timer_;
    Timer expiry_timer_;

    std::optional<Attempt> attempt_;
    std::unique_ptr<PoolConnection> connection_;
    DialectSearch::Progress progress_ = DialectSearch::Progress::none;
    std::optional<Time> working_since_;  ///< When the present connection gave its first job.
    std::shared_ptr<const Job> job_;
};

}  // namespace adit::pools
