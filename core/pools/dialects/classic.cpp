#include "pools/dialects/classic.hpp"

#include "pools/dialects/dialect_makers.hpp"
#include "pools/dialects/fields.hpp"

namespace adit::pools {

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

algorithms::Work Classic::read_position(const json::value& params) const {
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

RpcDialect::Call Classic::share_call(const Share& share) const {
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
    auto work = read_position(params);
    work.header = read_header(element(params, 1));
    const auto& target = element(params, 3);
    work.target = text_of(target).empty() && terms().target ? *terms().target : read_target(target);
    offer({.id = std::move(id), .work = work, .clean = read_flag(element(params, 4))});
}

std::unique_ptr<Dialect> make_classic(DialectSettings settings) {
    return std::make_unique<Classic>(std::move(settings));
}

}  // namespace adit::pools
