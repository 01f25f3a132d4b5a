// Classic stratum, in which each job carries its target and a share is the whole solution, and its variant
// for KawPow.
#include "pools/dialects/dialect.hpp"
#include "pools/dialects/fields.hpp"

namespace adit::pools {
namespace {

/// KawPow's dialect overrides the protected functions.
class Classic : public Dialect {
public:
    explicit Classic(DialectSettings given) : Dialect{std::move(given), {.jsonrpc_member = true}} {}

protected:
    void greet() override;
    /// Reads the epoch and any height from a job's [job, header, seed, target, clean, ...].
    virtual algorithms::Work read_epoch_and_height(const json::value& params) const;
    virtual std::string submitter() const { return settings().url.user; }

private:
    bool on_notification(const Message& message) final;
    Call share_call(const Share& share) const final;
    void take_job(const json::value& params);
};

void Classic::greet() {
    handshake({"mining.subscribe", json::array{}}, Step::greeting, [this](const Message& reply) {
        if (text_of(element(element(reply.result, 0), 2)).starts_with("EthereumStratum/")) {
            throw BadMessage{"it is in EthereumStratum"};
        }
        // Many pools send Bitcoin's four bytes and never check them. Those would leave too few nonces.
        const auto& value = element(reply.result, 1);
        if (const auto extranonce = parse_extranonce(value); extranonce && extranonce->bits < 32) {
            set_extranonce(value);
        }
        authorize([this](const Message&) { log_in(); });
    });
}

algorithms::Work Classic::read_epoch_and_height(const json::value& params) const {
    return {.epoch = read_epoch_of_seed(element(params, 2), settings().algorithm)};
}

bool Classic::on_notification(const Message& message) {
    if (message.method == "mining.notify") {
        take_job(message.params);
    } else if (message.method == "mining.set_extranonce") {
        set_extranonce(element(message.params, 0));
    } else if (message.method == "mining.set_target") {
        terms().target = read_target(element(message.params, 0));
    } else {
        // f2pool sends a difficulty as well, which the job's own target overrides.
        return message.method == "mining.set_difficulty";
    }
    return true;
}

Dialect::Call Classic::share_call(const Share& share) const {
    auto params = full_solution(share);
    params.insert(params.begin(), {submitter(), share.job->id});
    return {"mining.submit", std::move(params), true};
}

void Classic::take_job(const json::value& params) {
    const auto algorithm = settings().algorithm;
    if (!last_job() && is_seed(element(params, 1), algorithm) && !is_seed(element(params, 2), algorithm)) {
        fail(Failure::Kind::unfit, "the pool's jobs are in another dialect, with the seed first",
             Failure::Refused::dialect);
        return;
    }
    auto id = read_token(element(params, 0), "job id");
    auto work = read_epoch_and_height(params);
    work.header = read_header(element(params, 1));
    const auto& target = element(params, 3);
    work.target = text_of(target).empty() && terms().target ? *terms().target : read_target(target);
    offer({.id = std::move(id),
           .work = work,
           .clean = read_flag(element(params, 4)),
           .network_target = parse_compact_target(element(params, 6))});
}

/// It has an extranonce, and its jobs give the height that the hash depends on.
class KawPow final : public Classic {
public:
    using Classic::Classic;

private:
    void greet() override {
        json::array params;
        params.emplace_back(user_agent);
        handshake({"mining.subscribe", std::move(params)}, Step::greeting,
                  [this](const Message& reply) { take_extranonce_and_log_in(reply.result); });
    }

    /// The seed is ignored: pools have sent two within one epoch.
    algorithms::Work read_epoch_and_height(const json::value& params) const override {
        return read_height(element(params, 5), settings().algorithm);
    }

    std::string submitter() const override { return user_and_worker(settings().url); }
};

}  // namespace

std::unique_ptr<Dialect> make_classic(DialectSettings settings) {
    return std::make_unique<Classic>(std::move(settings));
}

std::unique_ptr<Dialect> make_kawpow(DialectSettings settings) {
    return std::make_unique<KawPow>(std::move(settings));
}

}  // namespace adit::pools
