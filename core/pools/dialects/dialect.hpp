// One connection's protocol as a state machine: bytes and time in, events and bytes out.
#pragma once

#include "algorithms/algorithm.hpp"
#include "base/clock.hpp"
#include "pools/dialects/events.hpp"
#include "pools/url.hpp"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adit::pools {

inline constexpr std::string_view user_agent = "Adit/" ADIT_VERSION;

using algorithms::DialectKind;

/// What a pool has set for the jobs to come.
struct Terms {
    std::optional<Hash256> target;
    std::optional<algorithms::Extranonce> extranonce;
    std::optional<std::uint32_t> epoch;
};

/// What the next connection needs to continue a session.
struct Resumption {
    std::string session;
    Terms terms;
    std::optional<Job> job;
};

struct DialectSettings {
    algorithms::Algorithm algorithm;
    PoolUrl url;
    Hash256 client_id{};  ///< tells this rig from others in hashrate reports
    std::chrono::milliseconds response_timeout{10'000};
    std::chrono::milliseconds no_work_timeout{180'000};
    std::chrono::milliseconds poll_interval{500};
    std::optional<Resumption> resumption;
    std::string proxy_password;  ///< only to be masked
    /// Other dialects wait to be tried, so the first job is due within the response timeout.
    bool detecting = false;
    bool subscribes_to_extranonce = true;
};

/// After a Failure it ignores all calls.
class Dialect {
public:
    /// Sent in one burst, they stay under the 10 KiB that some pools take for a flood.
    static constexpr std::size_t max_unanswered_shares = 32;

    virtual ~Dialect() = default;

    /// Call it first, once connected.
    virtual void start(Time now) = 0;
    /// For getwork, each line is the body of one HTTP response, in the order of the requests.
    virtual void receive(std::string_view bytes, Time now) = 0;
    /// Call it when deadline() has come.
    virtual void advance(Time now) = 0;
    virtual Time deadline() const = 0;

    virtual bool can_submit() const = 0;
    /// Only while can_submit(). The ticket comes back in a ShareAnswer. Gives output, but no event.
    virtual void submit(const Share& share, std::uint64_t ticket, Time now) = 0;
    /// In hashes per second. Gives output, but no event.
    virtual void report_hashrate(std::uint64_t hashrate, Time now) = 0;

    virtual std::vector<Event> take_events() = 0;
    /// Whole lines.
    virtual std::string take_output() = 0;

    virtual std::optional<Resumption> resumption() const { return std::nullopt; }
};

std::unique_ptr<Dialect> make_dialect(DialectKind kind, DialectSettings settings);

/// The dialects that a URL's scheme allows for the algorithm, in the order to try them.
std::vector<DialectKind> dialects_of(Protocol protocol, algorithms::Algorithm algorithm);

std::string_view name_of(DialectKind kind);

}  // namespace adit::pools
