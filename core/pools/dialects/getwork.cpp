// A node's JSON-RPC interface: work is polled for, and there is no login.
#include "base/hash.hpp"
#include "base/text.hpp"
#include "pools/dialects/dialect.hpp"
#include "pools/dialects/fields.hpp"

namespace adit::pools {
namespace {

constexpr std::string_view submit_method = "eth_submitWork";

class Getwork final : public Dialect {
public:
    explicit Getwork(DialectSettings given)
        : Dialect{std::move(given), {.jsonrpc_member = true, .replies_in_order = true}} {}

private:
    void greet() override { on_wake(); }

    void on_wake() override {
        request(Purpose::poll, {"eth_getWork", json::array{}}, [this](const Message& reply) {
            if (!succeeded(reply)) {
                fail(Failure::Kind::no_work, "the node has no work: " + reason_of(reply));
                return;
            }
            auto job = read_getwork_job(reply.result, 0, settings().algorithm);
            // A node gives the height, and its target is a block's. A pool gives no height.
            if (job.work.height != 0) {
                job.network_target = job.work.target;
            }
            offer_if_new(std::move(job));
            if (!logged_in()) {
                log_in({.old_jobs_live = true});
            }
            wake_after(settings().poll_interval);
        });
    }

    Call share_call(const Share& share) const override { return {submit_method, full_solution(share)}; }

    std::optional<Call> hashrate_call(std::uint64_t hashrate) const override {
        // go-ethereum refuses a quantity with leading zeros.
        return Call{"eth_submitHashrate",
                    json::array{"0x" + short_hex(hashrate), "0x" + to_hex(settings().client_id)}};
    }

    bool succeeded(const Message& reply) const override {
        return reply.succeeded() && !reply.result.is_null();
    }

    /// On a node an accepted share is a block, which ends the job.
    void on_share_reply(const Message& reply) override {
        if (succeeded(reply) && requests().count(Purpose::poll) == 0) {
            wake_after({});
        }
    }
};

}  // namespace

net::HttpPosts getwork_posts(const PoolUrl& url) {
    net::HttpPosts posts{
        .path = url.path.empty() ? "/" : url.path,
        .headers = {{"User-Agent", std::string{user_agent}}, {"Content-Type", "application/json"}},
        // A share that has arrived would be a duplicate the second time.
        .may_repeat = [](std::string_view line) {
            return line.find(submit_method) == std::string_view::npos;
        }};
    if (!url.password.empty()) {
        posts.headers["Authorization"] = "Basic " + basic_credentials(url);
    }
    return posts;
}

std::unique_ptr<Dialect> make_getwork(DialectSettings settings) {
    return std::make_unique<Getwork>(std::move(settings));
}

}  // namespace adit::pools
