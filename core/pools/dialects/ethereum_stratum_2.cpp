// EthereumStratum/2.0.0 (EIP-1571), without gzip.
#include "base/text.hpp"
#include "pools/dialects/dialect.hpp"
#include "pools/dialects/fields.hpp"

#include <algorithm>

namespace adit::pools {
namespace {

constexpr std::string_view protocol = "EthereumStratum/2.0.0";
constexpr std::uint64_t longest_idle_seconds = 60;
constexpr std::int64_t stale_code = 202;

/// The first digit of an error's code.
enum class ErrorClass : std::int64_t { caveat = 2, unauthorized = 3, server_fault = 5 };

bool has_error(const Message& reply, ErrorClass wanted) {
    return reply.error && reply.error->code / 100 == static_cast<std::int64_t>(wanted);
}

/// The height decides once it has reached the epoch that the pool named, since a pool may not name the next.
/// A lower height is taken for a dummy. Etchash's epochs can be counted in two ways, by size or by seed.
std::optional<algorithms::Epoch> epoch_of(algorithms::Algorithm algorithm, std::optional<std::uint32_t> named,
                                          std::uint64_t height) {
    constexpr std::uint64_t blocks_per_seed = 30'000;
    if (!named || height / blocks_per_seed >= *named) {
        return algorithms::epoch_of_block(algorithm.epochs(), height);
    }
    const auto doubled = algorithms::epoch_of_block(algorithm.epochs(), 2 * blocks_per_seed * *named);
    return doubled && doubled->number == *named
               ? doubled
               : algorithms::epoch_of_block(algorithm.epochs(), blocks_per_seed * *named);
}

class EthereumStratum2 final : public Dialect {
public:
    explicit EthereumStratum2(DialectSettings given) : Dialect{std::move(given), {}} {}

    std::optional<Resumption> resumption() const override {
        if (!resumable_ || !logged_in()) {
            return std::nullopt;
        }
        // The job can go on only under the extranonce that it came with.
        const bool job_fits = last_job() && last_job()->work.extranonce ==
                                                terms().extranonce.value_or(algorithms::Extranonce{});
        return Resumption{session_, terms(), job_fits ? last_job() : std::nullopt};
    }

private:
    void greet() override {
        const auto& url = settings().url;
        json::object params{
            {"agent", user_agent}, {"host", url.host}, {"port", short_hex(url.port)}, {"proto", protocol}};
        handshake({"mining.hello", std::move(params)}, Step::greeting,
                  [this](const Message& reply) { on_hello(reply.result); });
    }

    void on_hello(const json::value& result) {
        if (text_of(member(result, "proto")) != protocol) {
            throw BadMessage{"it is not in " + std::string{protocol}};
        }
        if (text_of(member(result, "encoding")) == "gzip") {
            throw BadMessage{"it asks for gzip, which Adit does not support"};
        }
        resumable_ = read_flag(member(result, "resume"));
        set_idle_timeout(member(result, "timeout"));

        const auto& old = settings().resumption;
        const bool resuming = resumable_ && old;
        Call subscribe{"mining.subscribe"};
        if (resuming) {
            subscribe.params = old->session;
        }
        handshake(std::move(subscribe), Step::greeting, [this, resuming](const Message& reply) {
            session_ = read_token(reply.result, "session id");
            on_subscribed(resuming && session_ == settings().resumption->session);
        });
    }

    void on_subscribed(bool resumed) {
        if (resumed) {
            terms() = settings().resumption->terms;
            if (auto job = settings().resumption->job) {
                job->clean = false;
                offer(std::move(*job));
            }
        }
        authorize([this, resumed](const Message& reply) {
            worker_token_ = read_token(reply.result, "worker token");
            log_in({.old_jobs_live = resumed});
            wake_after(noop_interval_);
        });
    }

    void set_idle_timeout(const json::value& value) {
        if (const auto seconds = parse_quantity(value); seconds > 0U) {
            noop_interval_ = Duration{std::chrono::seconds{std::min(*seconds, longest_idle_seconds)}} / 2;
        }
    }

    void on_wake() override {
        request(Purpose::poll, {"mining.noop"}, [](const Message&) {});
        wake_after(noop_interval_);
    }

    bool on_notification(const Message& message) override {
        if (message.method == "mining.notify") {
            take_job(message.params);
        } else if (message.method == "mining.set") {
            take_terms(message.params);
        } else if (message.method == "mining.reconnect") {
            take_redirect(message.params);
        } else if (message.method == "mining.bye") {
            resumable_ = false;
            fail(Failure::Kind::closed, "the pool said goodbye");
        } else {
            return message.method == "mining.hashrate";
        }
        return true;
    }

    void take_terms(const json::value& params) {
        if (const auto algo = lower_case(text_of(member(params, "algo"))); !algo.empty() && !is_ours(algo)) {
            fail(Failure::Kind::unfit, "the pool asks for the algorithm " + quote(algo) + ": check --algo");
        }
        if (const auto& value = member(params, "epoch"); !value.is_null()) {
            const auto epoch = parse_quantity(value);
            if (!epoch || *epoch > algorithms::max_epoch) {
                fail(Failure::Kind::unfit,
                     "the pool's epoch is not a number up to " + std::to_string(algorithms::max_epoch));
                return;
            }
            terms().epoch = static_cast<std::uint32_t>(*epoch);
        }
        if (const auto& value = member(params, "extranonce"); !value.is_null()) {
            set_extranonce(value);
        }
        if (const auto& value = member(params, "target"); !value.is_null()) {
            terms().target = read_target(value);
        }
    }

    /// Pools name the hash or the chain's variant of it, and a test network goes by its main one's name.
    bool is_ours(std::string_view algo) const {
        const auto name = settings().algorithm.name();
        return algo == settings().algorithm.hash_function().name() || algo == name ||
               algo == name.substr(0, name.find('-'));
    }

    /// The parameters are [job, height, header, clean].
    void take_job(const json::value& params) {
        const auto height = parse_quantity(element(params, 1));
        const auto epoch = height ? epoch_of(settings().algorithm, terms().epoch, *height) : std::nullopt;
        if (!epoch) {
            throw BadMessage{"its height is not hex, or lies past epoch " +
                             std::to_string(algorithms::max_epoch)};
        }
        offer({.id = read_token(element(params, 0), "job id"),
               .work = {.header = read_header(element(params, 2)),
                        .epoch = *epoch,
                        .height = *height,
                        .target = terms().target.value_or(default_target())},
               .clean = read_flag(element(params, 3))});
    }

    void take_redirect(const json::value& params) {
        const auto& port = member(params, "port");
        auto redirect = read_redirect(member(params, "host"), port.is_null() ? 0 : parse_quantity(port));
        redirect.ends_session = true;
        resumable_ = resumable_ && read_flag(member(params, "resume"));
        emit(std::move(redirect));
    }

    Call share_call(const Share& share) const override {
        return {"mining.submit", json::array{share.job->id, nonce_suffix(share), worker_token_}};
    }

    std::optional<Call> hashrate_call(std::uint64_t hashrate) const override {
        return Call{"mining.hashrate", json::array{short_hex(hashrate), worker_token_}};
    }

    bool succeeded(const Message& reply) const override {
        return reply.succeeded() || has_error(reply, ErrorClass::caveat);
    }

    void amend_answer(const Message& reply, ShareAnswer& answer) const override {
        if (reply.error && reply.error->code == stale_code) {
            answer.verdict = Verdict::stale;
            answer.cause = RejectCause::stale;
        } else if (has_error(reply, ErrorClass::unauthorized)) {
            answer.cause = RejectCause::login;
        }
    }

    void on_share_reply(const Message& reply) override {
        if (has_error(reply, ErrorClass::server_fault)) {
            fail(Failure::Kind::unfit, "the pool reports a fault: " + reason_of(reply));
        }
    }

    std::string session_;
    std::string worker_token_;
    bool resumable_ = false;
    Duration noop_interval_ = std::chrono::seconds{longest_idle_seconds / 2};
};

}  // namespace

std::unique_ptr<Dialect> make_ethereum_stratum_2(DialectSettings settings) {
    return std::make_unique<EthereumStratum2>(std::move(settings));
}

}  // namespace adit::pools
