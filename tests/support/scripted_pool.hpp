// A pool on loopback that does what a test tells it. It shares no code with the miner's dialects.
#pragma once

#include "algorithms/algorithm.hpp"
#include "support/certificate.hpp"
#include "support/deadline.hpp"
#include "support/pool_record.hpp"

#include <optional>
#include <set>

namespace adit::test {

enum class Dialect { getwork, classic, eth_proxy, ethereum_stratum_1, ethereum_stratum_2, iron_fish, ergo };

struct PoolOptions {
    Dialect dialect = Dialect::ethereum_stratum_1;  ///< but see speaks_kawpow()
    algorithms::Algorithm algorithm = algorithms::Algorithm("ethash");
    std::uint64_t block = 1;
    double hashes_per_share = 32;
    std::string extranonce = "a1b2";         ///< hex digits, in the dialects that have one
    std::optional<Certificate> certificate;  ///< with one it speaks TLS
    bool ipv6 = false;
    bool first_job = true;               ///< else it has no job until send_job()
    bool ignores_wrong_dialect = false;  ///< else it answers with an error
    bool recomputes_later = false;       ///< a hash takes milliseconds, which would spoil a timing
    bool says_yes_to_wrong_dialect = false;
    bool hangs_up_after_error = false;      ///< as open-etc-pool does
    std::set<std::string> unknown_methods;  ///< although its dialect has them
    std::set<std::string> hangs_up_on;      ///< methods to which it closes the connection without an answer

    bool speaks_kawpow() const {
        return algorithm.row().dialects.front() == algorithms::DialectKind::kawpow &&
               dialect != Dialect::eth_proxy;
    }
};

struct JobOptions {
    std::optional<std::uint64_t> block;  ///< else that of the last job
    bool clean = true;                   ///< shares for earlier jobs are stale from now on
    bool same_header = false;            ///< the last job's, under a new id
};

/// Listens from construction, and gives the current job to each miner that logs in. Jobs and the extranonce
/// outlive a connection, so a share may be sent on a later one and a repeated nonce is always noticed.
/// Calls that name a new epoch build its light cache first, unless this process has it already.
class ScriptedPool {
public:
    explicit ScriptedPool(const PoolOptions& options = {});
    ~ScriptedPool();

    std::uint16_t port() const;

    /// With the scheme of its dialect, and the login in front of the host unless that is empty.
    std::string url(const std::string& login = "wallet.rig:x") const;

    /// Returns the job's id.
    std::string send_job(const JobOptions& options = {});

    /// So many clean jobs in one write. Returns the last one's id.
    std::string send_jobs(std::size_t count);

    /// The current job again, unchanged.
    void resend_job();

    /// How many shares the current job has in all. It tries every nonce, so the extranonce must leave few.
    std::size_t count_solutions() const;

    /// With recomputes_later, shares pass unhashed. This hashes them, and counts those that are wrong.
    std::size_t recompute() const;

    /// Both are announced at once where the dialect can, and hold from the next job.
    void set_hashes_per_share(double hashes);
    void set_extranonce(const std::string& digits);

    /// To every open connection, as they are.
    void send_raw(const std::string& bytes);

    void redirect(const std::string& host, std::uint16_t port);

    /// Shares are still judged and recorded, but answered with this error. An empty reason ends that.
    void reject_shares(const std::string& reason);

    /// An empty reason ends it.
    void refuse_logins(const std::string& reason);

    /// Closes the open connections.
    void drop();

    /// While down it has no connections and refuses new ones.
    void set_down(bool down);

    /// While stalled it accepts connections and records requests, but neither acts on them nor sends a byte.
    void set_stalled(bool stalled);

    /// The open connections go dead without closing: what they carry is lost. New ones work.
    void go_half_open();

    void set_byte_by_byte(bool on);

    PoolRecord record() const;

    /// The condition runs under the pool's lock, so it must not call the pool.
    [[nodiscard]] bool wait_until(const std::function<bool(const PoolRecord&)>& condition,
                                  Duration limit = patience) const;

    /// Until it has had so many in all.
    [[nodiscard]] bool wait_for_valid_shares(std::size_t count, Duration limit = patience) const;

    /// Until it has had so many beyond those that it has now.
    [[nodiscard]] bool wait_for_more_valid_shares(std::size_t count = 1, Duration limit = patience) const;

    /// Until it has had a valid share for the job with this id.
    [[nodiscard]] bool wait_for_share_of(const std::string& job, Duration limit = patience) const;

    /// Until it has had so many in all.
    [[nodiscard]] bool wait_for_logins(std::size_t count, Duration limit = patience) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace adit::test
