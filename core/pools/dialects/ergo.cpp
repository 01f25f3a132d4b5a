// Ergo's stratum has the messages of Bitcoin's, with a height, a message and a decimal target in each job.
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "pools/dialects/dialect.hpp"
#include "pools/dialects/fields.hpp"

#include <optional>

namespace adit::pools {
namespace {

/// A rig of 1 GH/s would need over an hour for a share this hard, and a block is far harder still.
constexpr double most_hashes_per_share = 0x1p42;

class Ergo final : public Dialect {
public:
    explicit Ergo(DialectSettings given) : Dialect{std::move(given), {}} {}

private:
    void greet() override {
        handshake({"mining.subscribe", json::array(1, json::value(user_agent))}, Step::greeting,
                  [this](const Message& reply) { take_extranonce_and_log_in(reply.result); });
    }

    bool on_notification(const Message& message) override {
        if (message.method == "mining.notify") {
            take_job(message.params);
        } else if (message.method == "mining.set_difficulty") {
            difficulty_ = read_difficulty(element(message.params, 0));
        } else if (message.method == "mining.set_extranonce") {
            set_extranonce(element(message.params, 0));
        } else {
            return false;
        }
        return true;
    }

    /// The parameters are [job, height, message, "", "", block version, target, "", clean].
    void take_job(const json::value& params) {
        auto id = read_token(element(params, 0), "job id");
        // A height in quotes is decimal here, where the other dialects have hex.
        auto work = read_height(integer_of(element(params, 1)).value_or(-1), settings().algorithm);
        work.header = read_header(element(params, 2));
        work.target = read_decimal_target(element(params, 6));
        Job job{.id = std::move(id), .work = std::move(work), .clean = read_flag(element(params, 8))};
        ease_block_target(job);
        offer(std::move(job));
    }

    /// Most pools put the share's target in the job, and any difficulty that they send is already in it.
    /// ErgoStratumServer puts the block's target there, and its difficulty says how many times easier a share
    /// is. Only the target's size tells the two apart.
    void ease_block_target(Job& job) const {
        const double hashes = algorithms::hashes_per_share(job.work.target);
        if (hashes > most_hashes_per_share && difficulty_ > 1) {
            job.network_target = job.work.target;
            job.work.target = checked_target(algorithms::target_for_hashes(hashes / difficulty_));
        }
    }

    /// Some pools read the miner's part of the nonce and some the whole. The time is unused, but Miningcore
    /// refuses an empty one, and knows this word.
    Call share_call(const Share& share) const override {
        return {"mining.submit", json::array{user_and_worker(settings().url), share.job->id,
                                             nonce_suffix(share), "undefined", nonce_to_hex(share.nonce)}};
    }

    std::optional<Call> hashrate_call(std::uint64_t /*hashrate*/) const override { return std::nullopt; }

    double difficulty_ = 1;
};

}  // namespace

std::unique_ptr<Dialect> make_ergo(DialectSettings settings) {
    return std::make_unique<Ergo>(std::move(settings));
}

}  // namespace adit::pools
