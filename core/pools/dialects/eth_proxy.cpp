// eth-proxy makes getwork's calls over one connection, with a login. Jobs are pushed in the form of replies.
#include "pools/dialects/dialect.hpp"
#include "pools/dialects/fields.hpp"

namespace adit::pools {
namespace {

/// Some pools never push, so work is polled for until this one has.
constexpr std::chrono::seconds work_poll_interval{2};
constexpr std::chrono::seconds keep_alive_interval{30};

class EthProxy final : public Dialect {
public:
    explicit EthProxy(DialectSettings given) : Dialect{std::move(given), {.jsonrpc_member = true}} {}

private:
    void greet() override {
        const auto& url = settings().url;
        json::array params;
        params.emplace_back(url.user + url.path);
        if (!url.password.empty()) {
            params.emplace_back(url.password);
        }
        handshake({"eth_submitLogin", std::move(params), true}, Step::greeting_with_login,
                  [this](const Message&) {
                      log_in({.old_jobs_live = true});
                      on_wake();
                  });
    }

    void on_wake() override {
        request(Purpose::poll, {"eth_getWork", json::array{}}, [this](const Message& reply) {
            if (succeeded(reply)) {
                offer_if_new(read_getwork_job(reply.result, 0, settings().algorithm));
                return;
            }
            const bool understood = says_no_work_yet(reply);
            if (understood) {
                note_no_work_yet();
            }
            notify(understood || is_confirmed() ? log::Level::warning : log::Level::debug,
                   "the pool has no work: " + reason_of(reply));
        });
        wake_after(pushes_ ? keep_alive_interval : work_poll_interval);
    }

    /// A pushed job may carry any id, even that of a share: Ethermine and Nanopool use 6.
    bool is_notification(const Message& message) const override {
        const auto* answered = requests().find(message.id);
        const bool polled = answered && answered->purpose == Purpose::poll;
        return !message.method.empty() || (message.result.is_array() && !polled);
    }

    bool on_notification(const Message& message) override {
        if (message.result.is_array()) {
            offer(read_getwork_job(message.result, 0, settings().algorithm));
        } else if (message.method == "mining.notify" && is_confirmed()) {
            offer(read_getwork_job(message.params, 1, settings().algorithm));
        } else {
            return false;
        }
        if (!pushes_ && logged_in()) {
            wake_after(keep_alive_interval);
        }
        pushes_ = true;
        return true;
    }

    /// Whether the pool certainly speaks eth-proxy. During detection it may be one of classic stratum that
    /// says yes to any login.
    bool is_confirmed() const { return !settings().detecting || last_job(); }

    Call share_call(const Share& share) const override {
        return {"eth_submitWork", full_solution(share), true};
    }

    bool pushes_ = false;
};

}  // namespace

std::unique_ptr<Dialect> make_eth_proxy(DialectSettings settings) {
    return std::make_unique<EthProxy>(std::move(settings));
}

}  // namespace adit::pools
