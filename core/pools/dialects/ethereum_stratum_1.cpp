// EthereumStratum/1.0.0, by NiceHash: the pool sets a difficulty and the first digits of the nonce.
#include "pools/dialects/dialect.hpp"
#include "pools/dialects/fields.hpp"

namespace adit::pools {
namespace {

constexpr std::string_view protocol = "EthereumStratum/1.0.0";

class EthereumStratum1 final : public Dialect {
public:
    explicit EthereumStratum1(DialectSettings given) : Dialect{std::move(given), {}} {}

private:
    void greet() override {
        handshake({"mining.subscribe", json::array{user_agent, protocol}}, Step::greeting,
                  [this](const Message& reply) { on_subscribed(reply.result); });
    }

    /// The result is [["mining.notify", session, protocol], extranonce]. Some pools leave the protocol out.
    void on_subscribed(const json::value& result) {
        const auto named = text_of(element(element(result, 0), 2));
        if (!result.is_array() || (!named.empty() && named != protocol)) {
            throw BadMessage{"it is not in " + std::string{protocol}};
        }
        take_extranonce_and_log_in(result);
    }

    bool on_notification(const Message& message) override {
        const auto& first = element(message.params, 0);
        if (message.method == "mining.notify") {
            take_job(message.params);
        } else if (message.method == "mining.set_difficulty") {
            terms().target = read_target_of_difficulty(first);
        } else if (message.method == "mining.set_target") {
            terms().target = read_target(first);
        } else if (message.method == "mining.set_extranonce") {
            set_extranonce(first);
        } else {
            return false;
        }
        return true;
    }

    /// The parameters are [job, seed, header, clean].
    void take_job(const json::value& params) {
        const auto algorithm = settings().algorithm;
        if (!last_job() && !is_seed(element(params, 1), algorithm) &&
            is_seed(element(params, 2), algorithm)) {
            fail(Failure::Kind::unfit, "the pool's jobs are in another dialect, with the header first",
                 Failure::Refused::dialect);
            return;
        }
        offer({.id = read_token(element(params, 0), "job id"),
               .work = {.header = read_header(element(params, 2)),
                        .epoch = read_epoch_of_seed(element(params, 1), algorithm),
                        .target = terms().target.value_or(default_target())},
               .clean = read_flag(element(params, 3))});
    }

    Call share_call(const Share& share) const override {
        return {"mining.submit",
                json::array{user_and_worker(settings().url), share.job->id, nonce_suffix(share)}};
    }
};

}  // namespace

std::unique_ptr<Dialect> make_ethereum_stratum_1(DialectSettings settings) {
    return std::make_unique<EthereumStratum1>(std::move(settings));
}

}  // namespace adit::pools
