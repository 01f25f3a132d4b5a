// What a dialect tells its user. Texts may quote the pool, but hold no secret.
#pragma once

#include "base/log.hpp"
#include "pools/job.hpp"

#include <chrono>
#include <string>
#include <variant>

namespace adit::pools {

/// The pool has accepted the login. This comes once, before any job.
struct LoggedIn {
    bool old_jobs_live = false;  ///< The pool still knows the jobs of the last connection.

    bool operator==(const LoggedIn&) const = default;
};

/// `other` is a cause that the pool names and that lies neither in the share nor in the session.
enum class RejectCause { invalid, stale, duplicate, login, other };

struct ShareAnswer {
    std::uint64_t ticket = 0;
    Verdict verdict = Verdict::accepted;
    RejectCause cause = RejectCause::invalid;  ///< It means nothing for an accepted share.
    std::string reason;
    std::chrono::microseconds latency{};

    bool operator==(const ShareAnswer&) const = default;
};

/// The pool asks us to connect again, perhaps elsewhere.
struct Redirect {
    std::string host;        ///< Empty means the same host.
    std::uint16_t port = 0;  ///< Zero means the same port.
    std::chrono::seconds wait{};
    bool ends_session = false;  ///< The session ends even if the redirect is not followed.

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
    State state = State::sent;  ///< It is never `sent` for the hashrate, which the caller sends itself.

    bool operator==(const OptionalRequest&) const = default;
};

struct Notice {
    log::Level level = log::Level::info;
    std::string text;

    bool operator==(const Notice&) const = default;
};

/// This is the last event: the connection is of no more use.
struct Failure {
    enum class Kind {
        unreachable,  ///< No connection was made.
        closed,
        silent,   ///< A request went unanswered.
        no_work,  ///< No new job came in time.
        unfit,    ///< The pool refused us, or sent what cannot be used.
    };

    /// What the pool refused, where it said so.
    enum class Refused {
        nothing,
        dialect,
        login,   ///< Another dialect might still log in.
        wallet,  ///< The login, in words which show that no other dialect would help.
    };

    Kind kind = Kind::unfit;
    std::string reason;
    Refused refused = Refused::nothing;

    bool operator==(const Failure&) const = default;
};

using Event = std::variant<LoggedIn, Job, ShareAnswer, Redirect, NoWorkYet, OptionalRequest, Notice, Failure>;

}  // namespace adit::pools
