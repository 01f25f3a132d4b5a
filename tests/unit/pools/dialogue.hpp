// A dialect under test, with the test as its pool and its clock.
#pragma once

#include "pools/dialects/dialect.hpp"

#include <array>
#include <string>
#include <vector>

namespace adit::pools {

// From the example in the specification of EthereumStratum/1.0.0.
inline const std::string header_hex = "fc12eb20c58158071c956316cdcd12a22dd8bf126ac4aee559f0ffe4df11f279";
inline const std::string seed_hex = "abad8f99f3918bf903c6a909d9bbc0fdfa5a2f4b9cb1196175ec825c6610126c";
inline constexpr std::uint32_t epoch_of_seed_hex = 50;
inline const std::string target_hex = "00000000ffff" + std::string(52, '0');
inline const std::string other_header_hex(64, '7');

inline constexpr std::array all_dialects{DialectKind::getwork,
                                         DialectKind::classic,
                                         DialectKind::eth_proxy,
                                         DialectKind::ethereum_stratum_1,
                                         DialectKind::ethereum_stratum_2,
                                         DialectKind::kawpow,
                                         DialectKind::iron_fish,
                                         DialectKind::ergo};
/// These are the dialects that detection chooses from.
inline constexpr std::array stratum_dialects{DialectKind::classic, DialectKind::eth_proxy,
                                             DialectKind::ethereum_stratum_1,
                                             DialectKind::ethereum_stratum_2};

DialectSettings test_settings();

/// Makes JSON of text with single quotes, and fills in $header, $other, $seed and $target.
std::string wire(std::string text);

/// Returns the pool's lines up to a login, with the extranonce a2eea0 where the dialect has one.
std::vector<std::string> login_lines(DialectKind kind);

/// Returns a job, of epoch 50 where there are epochs. It is clean where the dialect can say so.
std::string job_line(DialectKind kind, const std::string& header = "$header");

class Dialogue {
public:
    explicit Dialogue(DialectKind kind, DialectSettings settings = test_settings());

    /// Makes a dialogue that is logged in, with one job, and with nothing left to take.
    static Dialogue mining(DialectKind kind, DialectSettings settings = test_settings());

    /// Gives the dialect one line from the pool, passed through wire().
    void receive(const std::string& line);
    void receive_bytes(std::string_view bytes);
    void wait(Duration time);

    /// Submits the nonce, for the last job unless given another, and returns the request's id.
    std::string submit(std::uint64_t nonce, const std::optional<Job>& job = std::nullopt);
    void report_hashrate(std::uint64_t hashrate);

    /// Submits a share, sends the reply, and returns the answer. The share's id stands in the reply as $id.
    ShareAnswer answer_to(std::string reply);

    /// Returns the lines sent since the last call, with single quotes.
    std::vector<std::string> sent();

    /// Removes the events of this type, and returns them.
    template <typename Wanted>
    std::vector<Wanted> take() {
        std::vector<Wanted> taken;
        std::erase_if(events_, [&taken](const Event& event) {
            if (const auto* wanted = std::get_if<Wanted>(&event)) {
                taken.push_back(*wanted);
            }
            return std::holds_alternative<Wanted>(event);
        });
        return taken;
    }

    /// Removes the notices and the failure, and returns their texts, one a line.
    std::string complaints();

    const std::vector<Event>& events() const { return events_; }
    /// These are kept apart from the other events.
    const std::vector<OptionalRequest>& optional_requests() const { return optional_requests_; }
    const Job& job() const { return job_.value(); }
    bool failed() const { return failed_; }
    Dialect& dialect() { return *dialect_; }

private:
    void collect();

    std::unique_ptr<Dialect> dialect_;
    Time now_;
    std::vector<Event> events_;
    std::vector<OptionalRequest> optional_requests_;
    std::string output_;
    std::optional<Job> job_;
    std::uint64_t last_ticket_ = 0;
    bool failed_ = false;
};

}  // namespace adit::pools
