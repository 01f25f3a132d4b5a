// What a dialect tells its user. Texts may quote the pool, but hold no secret.
#pragma once

#include "base/log.hpp"
#include "pools/job.hpp"

#include <chrono>
#include <string>
#include <variant>

namespace adit::pools {

/// Comes once, before any job.
struct LoggedIn {
    bool old_jobs_live = false;  ///< the pool still knows the jobs of the last connection

    bool operator==(const LoggedIn&) const = default;
};

/// `other` is a cause that the pool names and that lies neither in the share nor in the session.
enum class RejectCause { invalid, stale, duplicate, login, other };

struct ShareAnswer {
    std::uint64_t ticket = 0;
    Verdict verdict = Verdict::accepted;
    RejectCause cause = RejectCause::invalid;  ///< unless it was accepted
    std::string reason;
    std::chrono::microseconds latency{};

    bool operator==(const ShareAnswer&) const = default;
};

struct Redirect {
    std::string host;        ///< empty for the same
    std::uint16_t port = 0;  ///< zero for the same
    std::chrono::seconds wait{};
    bool ends_session = false;  ///< even if it is not followed

    bool operator==(const Redirect&) const = default;
};

/// The pool has understood a request for work, and has none at present.
struct NoWorkYet {
    bool operator==(const NoWorkYet&) const = default;
};

/// A request that mining can do without, and that some pools hold against the sender.
enum class OptionalMethod { hashrate, extranonce_subscription };

struct OptionalRequest {
    enum class State { sent, taken, refused, unknown_to_pool };

    OptionalMethod method = OptionalMethod::hashrate;
    State state = State::sent;  ///< never `sent` for the hashrate, which the caller sends itself

    bool operator==(const OptionalRequest&) const = default;
};

struct Notice {
    log::Level severity = log::Level::info;
    std::string text;

    bool operator==(const Notice&) const = default;
};

/// The last event: the connection is of no more use.
struct Failure {
    enum class Kind {
        unreachable,  ///< no connection was made
        closed,
        silent,   ///< a request went unanswered
        no_work,  ///< no new job came in time
        unfit,    ///< the pool refused us, or sent what cannot be used
    };

    /// What the pool refused, where it said so.
    enum class Refused {
        nothing,
        dialect,
        login,   ///< in this dialect at least
        wallet,  ///< a login, in words that show that no other dialect would help
    };

    Kind kind = Kind::unfit;
    std::string reason;
    Refused refused = Refused::nothing;

    bool operator==(const Failure&) const = default;
};

using Event = std::variant<LoggedIn, Job, ShareAnswer, Redirect, NoWorkYet, OptionalRequest, Notice, Failure>;

}  // namespace adit::pools
