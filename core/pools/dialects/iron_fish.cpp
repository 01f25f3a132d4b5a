// Iron Fish's stratum, version 3. Messages have a body in place of parameters, replies are methods, and a job
// is a whole block header. The node's own pool bans an address for any message that it does not expect, so
// this dialect sends only the subscription and shares.
#include "base/hash.hpp"
#include "base/text.hpp"
#include "pools/address.hpp"
#include "pools/dialects/dialect.hpp"
#include "pools/dialects/fields.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace adit::pools {
namespace {

constexpr int protocol_version = 3;

/// The block's height is a little-endian number in these four bytes of the header.
std::int64_t height_in(const std::vector<std::uint8_t>& header) {
    constexpr std::size_t first = 32;
    std::uint32_t height = 0;
    for (std::size_t at = first + 4; at-- > first;) {
        height = height << 8U | header.at(at);
    }
    return height;
}

Hash256 network_target_in(const std::vector<std::uint8_t>& header) {
    constexpr std::ptrdiff_t first = 132;
    Hash256 target{};
    std::copy_n(header.begin() + first, target.size(), target.begin());
    return target;
}

/// A job's id goes back as the number that it came as.
json::value request_id_of(const Job& job) {
    const auto number = parse_number<std::int64_t>(job.id);
    return number && std::to_string(*number) == job.id ? json::value(*number) : json::value(job.id);
}

class IronFish final : public Dialect {
public:
    explicit IronFish(DialectSettings given) : Dialect{std::move(given), {.params_member = "body"}} {}

private:
    /// The node's pool wants a bare address, with the worker as `name`. Pools with accounts, such as
    /// NiceHash, read the worker after a dot. Some pools answer shares only if `extend` asks for that.
    void greet() override {
        const auto& url = settings().url;
        const auto account = is_iron_fish_address(url.user) ? url.user : user_and_worker(url);
        json::object body{
            {"version", protocol_version}, {"agent", user_agent}, {"publicAddress", account + url.path}};
        if (!url.worker.empty()) {
            body["name"] = url.worker;
        }
        body["extend"] = json::array(1, "mining.submitted");
        handshake({"mining.subscribe", std::move(body)}, Step::greeting_with_login,
                  [this](const Message& reply) {
                      if (!reply.body.is_object()) {
                          throw BadMessage{"it is not in Iron Fish's stratum: check --algo"};
                      }
                      take_extranonce(reply.body);
                      log_in();
                  });
    }

    /// The pool numbers its own messages, so a reply names its request inside. One that names none answers
    /// the oldest.
    void rewrite_as_rpc(Message& message) const override {
        const auto& verdict = member(message.body, "result");
        if (message.method == "mining.subscribed" && !logged_in()) {
            message = {.result = true, .body = std::move(message.body)};
        } else if (message.method == "mining.submitted" && logged_in() && verdict.is_bool()) {
            const auto reason = text_of(member(message.body, "message"));
            message = {
                .id = member(message.body, "id"),
                .result = verdict,
                .error = reason.empty() ? std::nullopt : std::optional{RpcError{0, std::string{reason}}}};
        } else if (message.method.empty() && !message.failed_id.is_null()) {
            message.id = message.failed_id;
        }
    }

    bool on_notification(const Message& message) override {
        if (message.method == "mining.notify") {
            take_job(message.body);
        } else if (message.method == "mining.set_target") {
            terms().target = read_target(member(message.body, "target"));
            offer_waiting_job();
        } else if (message.method == "mining.subscribed") {
            take_extranonce(message.body);
        } else if (message.method == "mining.wait_for_work") {
            notify(log::Level::warning, "the pool has no work at present");
            note_end_of_work();
        } else if (message.method == "mining.disconnect") {
            take_dismissal(message.body);
        } else if (message.method == "mining.submitted") {
            throw BadMessage{"it is no verdict on a share"};
        } else {
            // The usual answer to an unknown method would get the rig banned.
            notify(log::Level::debug, "ignored the unknown method " + quote(message.method));
        }
        return true;
    }

    void take_extranonce(const json::value& body) {
        if (const auto& extranonce = member(body, "xn"); !extranonce.is_null()) {
            set_extranonce(extranonce);
        }
    }

    void take_job(const json::value& body) {
        const auto algorithm = settings().algorithm;
        const auto header =
            read_long_header(member(body, "header"), algorithm.hash_function().header_bytes());
        Job job{.id = read_token(member(body, "miningRequestId"), "job id"),
                .work = read_height(height_in(header), algorithm),
                .network_target = network_target_in(header)};
        job.work.set_long_header(header);
        // There is no clean flag. Within one block, only the pool can tell whether it still takes a share.
        job.clean = !last_job() || last_job()->work.height != job.work.height;
        waiting_job_ = std::move(job);
        offer_waiting_job();
    }

    void offer_waiting_job() {
        if (waiting_job_ && terms().target) {
            waiting_job_->work.target = *terms().target;
            offer(*std::exchange(waiting_job_, std::nullopt));
        }
    }

    void take_dismissal(const json::value& body) {
        const bool banned = !member(body, "bannedUntil").is_null();
        const auto words = text_of(member(body, "message"));
        const auto reason = words.empty() ? text_of(member(body, "reason")) : words;
        fail(banned || !logged_in() ? Failure::Kind::unfit : Failure::Kind::closed,
             (banned ? "the pool has banned this IP address for a while" : "the pool ended the session") +
                 (reason.empty() ? "" : ": " + quote(reason)));
    }

    Call share_call(const Share& share) const override {
        return {"mining.submit", json::object{{"miningRequestId", request_id_of(*share.job)},
                                              {"randomness", nonce_to_hex(share.nonce)}}};
    }

    std::optional<Call> hashrate_call(std::uint64_t /*hashrate*/) const override { return std::nullopt; }

    std::optional<Job> waiting_job_;  ///< It came before the first target.
};

}  // namespace

std::unique_ptr<Dialect> make_iron_fish(DialectSettings settings) {
    return std::make_unique<IronFish>(std::move(settings));
}

}  // namespace adit::pools
