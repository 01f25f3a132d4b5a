// Plays a pool against the dialect in the program's name. The input is what the pool sends, but that "!"
// and a letter stand for what happens on our side:
//   !t  time passes to the next deadline    !s  a share is found     !h  the hashrate is reported
//   !r  a new connection, resuming if it can                         !e  the same, with another algorithm
#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "pools/dialects/dialect.hpp"
#include "require.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace {

using namespace adit;
using namespace adit::pools;
using adit::fuzz::require;

struct Target {
    std::string_view program;
    DialectKind kind;
    std::string_view algorithm = "ethash";
    std::string_view other_algorithm = "etchash";
};

constexpr std::array targets{
    Target{"fuzz_getwork", DialectKind::getwork},
    Target{"fuzz_classic", DialectKind::classic},
    Target{"fuzz_eth_proxy", DialectKind::eth_proxy},
    Target{"fuzz_ethereum_stratum_1", DialectKind::ethereum_stratum_1},
    Target{"fuzz_ethereum_stratum_2", DialectKind::ethereum_stratum_2},
    Target{"fuzz_kawpow", DialectKind::kawpow, "kawpow", "firopow"},
    Target{"fuzz_iron_fish", DialectKind::iron_fish, "fishhash", "fishhash"},
    Target{"fuzz_ergo", DialectKind::ergo, "autolykos2", "autolykos2"},
};

const Target* fuzzed = nullptr;
constexpr std::string_view password = "hunter22";

/// Two copies of the dialect get the same bytes, cut differently, and must do the same.
class Session {
public:
    Session(algorithms::Algorithm algorithm, std::optional<Resumption> resumption) {
        const DialectSettings settings{.algorithm = algorithm,
                                       .url = {.user = "wallet",
                                               .worker = "rig",
                                               .password = std::string{password},
                                               .host = "pool",
                                               .port = 1},
                                       .resumption = std::move(resumption)};
        whole_ = make_dialect(fuzzed->kind, settings);
        split_ = make_dialect(fuzzed->kind, settings);
        on_both([this](Dialect& dialect) { dialect.start(now_); });
    }

    void receive(std::string_view bytes) {
        if (bytes.empty()) {
            return;
        }
        now_ += std::chrono::milliseconds{1};
        whole_->receive(bytes, now_);
        const auto piece = 1 + bytes.size() % 61;
        for (std::size_t at = 0; at < bytes.size(); at += piece) {
            split_->receive(bytes.substr(at, piece), now_);
        }
        check();
    }

    void pass_time() {
        require((whole_->deadline() == Time::max()) == failed_, "a live connection always has a deadline");
        if (!failed_) {
            now_ = std::max(now_, whole_->deadline());
            on_both([this](Dialect& dialect) { dialect.advance(now_); });
        }
    }

    void submit() {
        if (job_ && whole_->can_submit()) {
            unanswered_.insert(++last_ticket_);
            require(unanswered_.size() <= Dialect::max_unanswered_shares, "unanswered shares are bounded");
            const Share share{.job = job_, .nonce = job_->work.extranonce.last_nonce()};
            on_both([&](Dialect& dialect) { dialect.submit(share, last_ticket_, now_); });
        }
    }

    void report_hashrate() {
        on_both([this](Dialect& dialect) { dialect.report_hashrate(500'000'000, now_); });
    }

    std::optional<Resumption> resumption() const { return whole_->resumption(); }

private:
    template <typename Action>
    void on_both(Action action) {
        action(*whole_);
        action(*split_);
        check();
    }

    void check() {
        const auto events = whole_->take_events();
        const auto output = whole_->take_output();
        require(events == split_->take_events() && output == split_->take_output(),
                "how bytes are split changes nothing");
        require(output.empty() || output.ends_with("}\n"), "output is whole lines");
        for (const auto& event : events) {
            require(!failed_, "a failure is the last event");
            std::visit([this](const auto& happened) { this->check(happened); }, event);
        }
    }

    static void check_text(std::string_view text) {
        require(text.size() < 400, "texts are short");
        require(text.find(password) == std::string_view::npos, "no text holds the password");
    }

    void check(const LoggedIn& /*login*/) {
        require(!logged_in_, "there is one login");
        logged_in_ = true;
    }

    void check(const Job& job) {
        const auto& [header, epoch, height, target, extranonce, long_header] = job.work;
        require(long_header.size() == (fuzzed->kind == DialectKind::iron_fish ? 180 : 0),
                "the header is whole");
        require(logged_in_ && !job.id.empty(), "a job follows the login, and has an id");
        require(epoch.lasts_one_block
                    ? epoch.number == height
                    : epoch.number <= algorithms::max_epoch && epoch.seed_count <= 2 * algorithms::max_epoch,
                "the epoch is bounded");
        require(target != Hash256{} && algorithms::hashes_per_share(target) > 15, "the target is sensible");
        require(extranonce.bits < 64 && (extranonce.value & (UINT64_MAX >> extranonce.bits)) == 0,
                "the extranonce leaves nonces to search");
        job_ = std::make_shared<const Job>(job);
    }

    void check(const ShareAnswer& answer) {
        require(unanswered_.erase(answer.ticket) == 1, "a share is answered at most once");
        check_text(answer.reason);
    }

    static void check(const Redirect& redirect) {
        require(redirect.host.empty() || parse_host(redirect.host) == redirect.host,
                "a redirect names a host");
        require(redirect.wait.count() >= 0 && redirect.wait.count() <= 30, "a redirect's wait is bounded");
    }

    static void check(const NoWorkYet& /*news*/) {}
    static void check(const OptionalRequest& /*request*/) {}
    static void check(const Notice& notice) { check_text(notice.text); }

    void check(const Failure& failure) {
        failed_ = true;
        check_text(failure.reason);
    }

    std::unique_ptr<Dialect> whole_;
    std::unique_ptr<Dialect> split_;
    Time now_;
    std::shared_ptr<const Job> job_;
    std::set<std::uint64_t> unanswered_;
    std::uint64_t last_ticket_ = 0;
    bool logged_in_ = false;
    bool failed_ = false;
};

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** argv) {
    const std::string_view program = (*argv)[0];
    fuzzed =
        std::ranges::find_if(targets, [&](const Target& each) { return program.ends_with(each.program); });
    require(fuzzed != targets.end(),
            "the program is started by a link that names a dialect, such as fuzz_ergo");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    std::string_view input{data, size};
    const algorithms::Algorithm usual_algorithm(fuzzed->algorithm);
    Session session{usual_algorithm, std::nullopt};
    for (auto mark = input.find('!'); mark != std::string_view::npos && mark + 1 < input.size();
         mark = input.find('!')) {
        session.receive(input.substr(0, mark));
        switch (input[mark + 1]) {
            case 't':
                session.pass_time();
                break;
            case 's':
                session.submit();
                break;
            case 'h':
                session.report_hashrate();
                break;
            case 'r':
                session = Session{usual_algorithm, session.resumption()};
                break;
            case 'e':
                session = Session{algorithms::Algorithm(fuzzed->other_algorithm), std::nullopt};
                break;
            default:
                session.receive(input.substr(mark, 2));
        }
        input.remove_prefix(mark + 2);
    }
    session.receive(input);
    return 0;
}
