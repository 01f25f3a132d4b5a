#include "support/conversation.hpp"

#include "base/hash.hpp"

#include <boost/json.hpp>

#include <sstream>
#include <utility>

namespace adit::test {
namespace {

namespace json = boost::json;

std::string line(const json::object& message) {
    return json::serialize(message) + "\n";
}

std::string hex_number(std::uint64_t number) {
    std::ostringstream text;
    text << std::hex << number;
    return text.str();
}

std::string prefixed(const Hash256& hash) {
    return "0x" + to_hex(hash);
}

std::string without_prefix(const std::string& hex) {
    if (!hex.starts_with("0x")) {
        throw std::invalid_argument("0x is missing");
    }
    return hex.substr(2);
}

/// A request. Its readers throw if a part is missing or of the wrong type.
struct Call {
    explicit Call(const std::string& text) {
        json::error_code error;
        if (const json::value parsed = json::parse(text, error); parsed.is_object()) {
            message = parsed.as_object();
        }
        method = member("method");
        if (const auto* given = message.if_contains("id")) {
            id = *given;
        }
    }

    /// Empty unless it is text.
    std::string member(std::string_view name) const {
        const auto* value = message.if_contains(name);
        return value != nullptr && value->is_string() ? value->as_string().c_str() : "";
    }

    const json::value& params() const { return message.at("params"); }
    std::string text(std::size_t index) const { return params().at(index).as_string().c_str(); }
    std::string text_if_given(std::size_t index) const {
        return index < params().as_array().size() ? text(index) : "";
    }
    Hash256 hash(std::size_t index) const { return parse_hash(without_prefix(text(index))).value(); }

    json::object message;
    std::string method;
    json::value id;
};

/// What the dialects have in common.
class JsonConversation : public Conversation {
public:
    JsonConversation(PoolState& pool, std::size_t connection) : pool_(pool), connection_(connection) {}

    void overhear(const std::string& request) override {
        pool_.record.requests.push_back(
            {.method = Call(request).method, .text = request, .connection = connection_});
    }

    std::string answer(const std::string& request) override {
        overhear(request);
        const Call call(request);
        hangs_up_ = pool_.options.hangs_up_on.contains(call.method);
        if (call.method.empty() || hangs_up_) {
            return {};
        }
        std::string reply = reply_to(call);
        hangs_up_ = pool_.options.hangs_up_after_error && reply.find(R"("error":{)") != std::string::npos;
        return reply;
    }

    bool hangs_up() const override { return hangs_up_; }

    std::string reply_to(const Call& call) {
        try {
            if (const auto reply =
                    pool_.options.unknown_methods.contains(call.method) ? std::nullopt : handle(call)) {
                return *reply;
            }
        } catch (const std::exception&) {
            if (call.method == "mining.submit" || call.method == "eth_submitWork") {
                return settle(call, {.problem = "malformed share"});
            }
        }
        ++pool_.record.unknown_requests;
        if (pool_.options.says_yes_to_wrong_dialect) {
            return success(call, true);
        }
        return pool_.options.ignores_wrong_dialect ? "" : failure(call, "unsupported request");
    }

    std::string tell_job(const PoolJob& job) override { return logged_in_ ? job_lines(job) : ""; }
    std::string tell_terms(const Terms& terms) override { return logged_in_ ? terms_lines(terms) : ""; }
    std::string tell_redirect(const std::string& host, std::uint16_t port) override {
        return logged_in_ ? redirect_line(host, port) : "";
    }

protected:
    /// Nothing if the request is not of this dialect.
    virtual std::optional<std::string> handle(const Call& call) = 0;
    virtual std::string job_lines(const PoolJob& job) = 0;
    virtual std::string terms_lines(const Terms& /*terms*/) { return {}; }

    virtual std::string redirect_line(const std::string& host, std::uint16_t port) {
        return notification("client.reconnect", {host, port, 0});
    }
    virtual std::string success(const Call& call, const json::value& result) {
        return line({{"id", call.id}, {"result", result}, {"error", nullptr}});
    }
    virtual std::string failure(const Call& call, const std::string& reason) {
        return line({{"id", call.id}, {"result", nullptr}, {"error", json::array{20, reason, nullptr}}});
    }
    virtual std::string share_reply(const Call& call, const JudgedShare& share) {
        return share.problem.empty() ? success(call, true) : failure(call, share.problem);
    }

    static std::string notification(const std::string& method, const json::array& params) {
        return line({{"id", nullptr}, {"method", method}, {"params", params}});
    }

    std::string log_in(const Call& call, const Login& login, const json::value& result = true) {
        pool_.record.logins.push_back(login);
        logged_in_ = pool_.login_refusal.empty();
        return logged_in_ ? success(call, result) : failure(call, pool_.login_refusal);
    }

    std::string first_job() { return current_job() != nullptr ? tell_job(*current_job()) : ""; }

    std::string first_extranonce() const {
        return (current_job() != nullptr ? current_job()->terms : pool_.terms).extranonce;
    }

    std::string submit(const Call& call, const Claim& claim) {
        return settle(call, logged_in_ ? pool_.ledger.judge(claim) : JudgedShare{.problem = "not logged in"});
    }

    std::string take_hashrate(const Call& call) {
        // Rates come padded to as many as 64 digits.
        pool_.record.hashrates.push_back(std::stoull(call.text(0), nullptr, 16));
        return success(call, true);
    }

    const PoolJob* current_job() const { return pool_.ledger.current(); }
    const PoolState& pool() const { return pool_; }
    void waive_login() { logged_in_ = true; }

private:
    std::string settle(const Call& call, JudgedShare share) {
        share.connection = connection_;
        pool_.record.shares.push_back(share);
        return pool_.share_refusal.empty() ? share_reply(call, share) : failure(call, pool_.share_refusal);
    }

    PoolState& pool_;
    std::size_t connection_;
    bool logged_in_ = false;
    bool hangs_up_ = false;
};

/// A node's JSON-RPC, which eth-proxy extends.
class NodeCalls : public JsonConversation {
public:
    using JsonConversation::JsonConversation;

protected:
    std::optional<std::string> handle(const Call& call) override {
        if (call.method == "eth_getWork") {
            return current_job() != nullptr ? success(call, work(*current_job()))
                                            : failure(call, "Work not ready");
        }
        if (call.method == "eth_submitWork") {
            return submit(
                call,
                {.header = call.hash(1), .mix_hash = call.hash(2), .nonce = without_prefix(call.text(0))});
        }
        if (call.method == "eth_submitHashrate") {
            return take_hashrate(call);
        }
        return std::nullopt;
    }

    std::string success(const Call& call, const json::value& result) override {
        return line({{"id", call.id}, {"jsonrpc", "2.0"}, {"result", result}});
    }
    std::string failure(const Call& call, const std::string& reason) override {
        return line({{"id", call.id}, {"jsonrpc", "2.0"}, {"error", {{"code", -1}, {"message", reason}}}});
    }

    static json::array work(const PoolJob& job) {
        return {prefixed(job.header), prefixed(job.seed), prefixed(job.terms.target()),
                "0x" + hex_number(job.block)};
    }
};

class Getwork : public NodeCalls {
public:
    Getwork(PoolState& pool, std::size_t connection) : NodeCalls(pool, connection) { waive_login(); }

private:
    std::string job_lines(const PoolJob& /*job*/) override { return {}; }
    std::string redirect_line(const std::string& /*host*/, std::uint16_t /*port*/) override { return {}; }
    std::string share_reply(const Call& call, const JudgedShare& share) override {
        return success(call, share.problem.empty());
    }
};

class EthProxy : public NodeCalls {
public:
    using NodeCalls::NodeCalls;

private:
    std::optional<std::string> handle(const Call& call) override {
        if (call.method == "eth_submitLogin") {
            return log_in(call, {call.text(0), call.member("worker"), call.text_if_given(1)});
        }
        return NodeCalls::handle(call);
    }

    std::string job_lines(const PoolJob& job) override {
        return line({{"id", 0}, {"jsonrpc", "2.0"}, {"result", work(job)}});
    }
};

class Classic : public JsonConversation {
public:
    using JsonConversation::JsonConversation;

protected:
    std::optional<std::string> handle(const Call& call) override {
        if (call.method == "mining.subscribe") {
            return success(call, true);
        }
        if (call.method == "mining.authorize") {
            const std::string reply = log_in(call, {.user = call.text(0), .password = call.text(1)});
            return reply + first_job();
        }
        if (call.method == "mining.submit") {
            return submit(call, {call.text(1), call.hash(3), call.hash(4), without_prefix(call.text(2))});
        }
        if (call.method == "eth_submitHashrate") {
            return take_hashrate(call);
        }
        return std::nullopt;
    }

    std::string job_lines(const PoolJob& job) override {
        return notification("mining.notify", {job.id, prefixed(job.header), prefixed(job.seed),
                                              prefixed(job.terms.target()), job.clean});
    }
};

class KawPow : public Classic {
public:
    using Classic::Classic;

private:
    std::optional<std::string> handle(const Call& call) override {
        if (call.method == "mining.subscribe") {
            told_extranonce_ = first_extranonce();
            return success(call, json::array{nullptr, told_extranonce_});
        }
        if (call.method == "mining.extranonce.subscribe") {
            return success(call, true);
        }
        return Classic::handle(call);
    }

    std::string terms_lines(const Terms& terms) override {
        const bool changed = std::exchange(told_extranonce_, terms.extranonce) != terms.extranonce;
        return (changed ? notification("mining.set_extranonce", {terms.extranonce}) : "") +
               notification("mining.set_target", {to_hex(terms.target())});
    }

    std::string job_lines(const PoolJob& job) override {
        return terms_lines(job.terms) +
               notification("mining.notify", {job.id, to_hex(job.header), to_hex(job.seed),
                                              to_hex(job.terms.target()), job.clean, job.block, "1b00ffff"});
    }

    std::string told_extranonce_;
};

class EthereumStratum1 : public JsonConversation {
public:
    using JsonConversation::JsonConversation;

private:
    static constexpr const char* protocol = "EthereumStratum/1.0.0";

    std::optional<std::string> handle(const Call& call) override {
        if (call.method == "mining.subscribe" && call.text(1) == protocol) {
            told_ = Terms{.extranonce = first_extranonce()};
            return success(
                call, json::array{json::array{"mining.notify", "ae6812eb", protocol}, told_->extranonce});
        }
        if (!told_) {
            return std::nullopt;
        }
        if (call.method == "mining.extranonce.subscribe") {
            return success(call, true);
        }
        if (call.method == "mining.authorize") {
            const std::string reply = log_in(call, {.user = call.text(0), .password = call.text(1)});
            return reply + first_job();
        }
        if (call.method == "mining.submit") {
            return submit(call, {.job = call.text(1), .nonce = call.text(2)});
        }
        if (call.method == "eth_submitHashrate") {
            return take_hashrate(call);
        }
        return std::nullopt;
    }

    std::string terms_lines(const Terms& terms) override {
        std::string lines;
        if (terms.hashes_per_share != told_->hashes_per_share) {
            lines += notification("mining.set_difficulty", {terms.difficulty()});
        }
        if (terms.extranonce != told_->extranonce) {
            lines += notification("mining.set_extranonce", {terms.extranonce});
        }
        told_ = terms;
        return lines;
    }

    std::string job_lines(const PoolJob& job) override {
        return terms_lines(job.terms) +
               notification("mining.notify", {job.id, to_hex(job.seed), to_hex(job.header), job.clean});
    }

    std::optional<Terms> told_;  ///< from the subscription on
};

class EthereumStratum2 : public JsonConversation {
public:
    using JsonConversation::JsonConversation;

private:
    static constexpr const char* protocol = "EthereumStratum/2.0.0";
    static constexpr const char* token = "w-1";

    std::optional<std::string> handle(const Call& call) override {
        if (call.method == "mining.hello" && call.params().at("proto") == protocol) {
            greeted_ = true;
            return success(call, json::object{{"proto", protocol},
                                              {"encoding", "plain"},
                                              {"resume", "0"},
                                              {"timeout", "b4"},
                                              {"maxerrors", "ff"},
                                              {"node", "scripted"}});
        }
        return greeted_ ? handle_after_hello(call) : std::nullopt;
    }

    std::optional<std::string> handle_after_hello(const Call& call) {
        if (call.method == "mining.subscribe") {
            return success(call, json::string("s-" + std::to_string(pool().record.connections)));
        }
        if (call.method == "mining.authorize") {
            const std::string reply = log_in(call, {.user = call.text(0), .password = call.text(1)}, token);
            return reply + first_job();
        }
        if (call.method == "mining.submit") {
            if (call.text(2) != token) {
                throw std::invalid_argument("wrong token");
            }
            return submit(call, {.job = call.text(0), .nonce = call.text(1)});
        }
        if (call.method == "mining.hashrate") {
            return take_hashrate(call);
        }
        if (call.method == "mining.noop") {
            return success(call, true);
        }
        return call.method == "mining.bye" ? std::optional<std::string>("") : std::nullopt;
    }

    std::string success(const Call& call, const json::value& result) override {
        return result.is_bool() ? line({{"id", call.id}}) : line({{"id", call.id}, {"result", result}});
    }
    std::string failure(const Call& call, const std::string& reason) override {
        return error(call, call.method == "mining.authorize" ? 301 : 400, reason);
    }
    std::string share_reply(const Call& call, const JudgedShare& share) override {
        return share.judgement == Judgement::stale ? error(call, 202, "Stale")
                                                   : JsonConversation::share_reply(call, share);
    }
    static std::string error(const Call& call, int code, const std::string& reason) {
        return line({{"id", call.id}, {"error", {{"code", code}, {"message", reason}}}});
    }

    std::string redirect_line(const std::string& host, std::uint16_t port) override {
        return line({{"method", "mining.reconnect"},
                     {"params", {{"host", host}, {"port", hex_number(port)}, {"resume", "0"}}}});
    }

    std::string terms_lines(const Terms& terms) override {
        return told_.empty() ? "" : set(settings_of(terms));
    }

    std::string job_lines(const PoolJob& job) override {
        json::object settings = settings_of(job.terms);
        settings["epoch"] = hex_number(job.epoch.number);
        settings["algo"] = pool().options.algorithm.name();
        const json::array params{job.id, hex_number(job.block), to_hex(job.header), job.clean ? "1" : "0"};
        return set(settings) + line({{"method", "mining.notify"}, {"params", params}});
    }

    static json::object settings_of(const Terms& terms) {
        const std::string target = to_hex(terms.target());
        return {{"target", target.substr(target.find_first_not_of('0'))}, {"extranonce", terms.extranonce}};
    }

    /// Sends only what has changed.
    std::string set(const json::object& settings) {
        json::object changes;
        for (const auto& setting : settings) {
            if (json::value& told = told_[setting.key()]; told != setting.value()) {
                changes[setting.key()] = told = setting.value();
            }
        }
        return changes.empty() ? "" : line({{"method", "mining.set"}, {"params", changes}});
    }

    bool greeted_ = false;
    json::object told_;
};

/// Like the node's own pool, it numbers its messages itself.
class IronFish : public JsonConversation {
public:
    using JsonConversation::JsonConversation;

private:
    std::optional<std::string> handle(const Call& call) override {
        const json::object& body = call.message.at("body").as_object();
        const auto text = [&body](std::string_view key) -> std::string {
            return body.contains(key) ? body.at(key).as_string().c_str() : "";
        };
        if (call.method == "mining.subscribe" && body.at("version") == 3) {
            const std::string reply = log_in(call, {.user = text("publicAddress"), .worker = text("name")},
                                             json::object{{"clientId", 1}, {"xn", first_extranonce()}});
            return reply + first_job();
        }
        if (call.method == "mining.submit") {
            const auto job = body.at("miningRequestId").to_number<std::uint64_t>();
            return submit(
                call, {.job = nonce_to_hex(job).substr(8), .nonce = text("randomness"), .is_whole = true});
        }
        return std::nullopt;
    }

    std::string tell(const char* method, const json::value& body) {
        return line({{"id", ++last_id_}, {"method", method}, {"body", body}});
    }

    std::string success(const Call& call, const json::value& result) override {
        return result.is_object() ? tell("mining.subscribed", result)
                                  : tell("mining.submitted", json::object{{"id", call.id}, {"result", true}});
    }
    std::string failure(const Call& call, const std::string& reason) override {
        if (call.method == "mining.submit") {
            return tell("mining.submitted",
                        json::object{{"id", call.id}, {"result", false}, {"message", reason}});
        }
        return line({{"id", ++last_id_}, {"error", {{"id", call.id}, {"message", reason}}}});
    }
    std::string redirect_line(const std::string& /*host*/, std::uint16_t /*port*/) override { return {}; }

    std::string job_lines(const PoolJob& job) override {
        const std::string target =
            tell("mining.set_target", json::object{{"target", to_hex(job.terms.target())}});
        return target +
               tell("mining.notify", json::object{{"miningRequestId", parse_hex_number(job.id).value()},
                                                  {"header", to_hex(job.long_header)}});
    }

    int last_id_ = 100;
};

/// Like Miningcore, it puts the share's target in each job, and wants all five values of a share.
class Ergo : public JsonConversation {
public:
    using JsonConversation::JsonConversation;

private:
    std::optional<std::string> handle(const Call& call) override {
        if (call.method == "mining.subscribe") {
            told_extranonce_ = first_extranonce();
            return success(call, json::array{nullptr, told_extranonce_, 8 - told_extranonce_.size() / 2});
        }
        if (call.method == "mining.extranonce.subscribe") {
            return success(call, true);
        }
        if (call.method == "mining.authorize") {
            const std::string reply = log_in(call, {.user = call.text(0), .password = call.text(1)});
            return reply + first_job();
        }
        if (call.method == "mining.submit") {
            if (call.text(3).empty() || !call.text(4).ends_with(call.text(2))) {
                throw std::invalid_argument("the values of the share disagree");
            }
            return submit(call, {.job = call.text(1), .nonce = call.text(4), .is_whole = true});
        }
        return std::nullopt;
    }

    std::string terms_lines(const Terms& terms) override {
        const bool changed = std::exchange(told_extranonce_, terms.extranonce) != terms.extranonce;
        return changed ? notification("mining.set_extranonce",
                                      {terms.extranonce, 8 - terms.extranonce.size() / 2})
                       : "";
    }

    std::string job_lines(const PoolJob& job) override {
        return terms_lines(job.terms) + notification("mining.set_difficulty", json::array(1, 1)) +
               notification("mining.notify", {job.id, job.block, to_hex(job.header), "", "", 4,
                                              decimal(job.terms.target()), "", job.clean});
    }

    static std::string decimal(Hash256 number) {
        std::string digits;
        while (number != Hash256{}) {
            unsigned remainder = 0;
            for (std::uint8_t& byte : number) {
                remainder = remainder * 256 + byte;
                byte = static_cast<std::uint8_t>(remainder / 10);
                remainder %= 10;
            }
            digits.insert(digits.begin(), static_cast<char>('0' + remainder));
        }
        return digits;
    }

    std::string told_extranonce_;
};

}  // namespace

std::unique_ptr<Conversation> Conversation::start(PoolState& pool, std::size_t connection) {
    if (pool.options.speaks_kawpow()) {
        return std::make_unique<KawPow>(pool, connection);
    }
    switch (pool.options.dialect) {
        case Dialect::getwork:
            return std::make_unique<Getwork>(pool, connection);
        case Dialect::classic:
            return std::make_unique<Classic>(pool, connection);
        case Dialect::eth_proxy:
            return std::make_unique<EthProxy>(pool, connection);
        case Dialect::ethereum_stratum_1:
            return std::make_unique<EthereumStratum1>(pool, connection);
        case Dialect::iron_fish:
            return std::make_unique<IronFish>(pool, connection);
        case Dialect::ergo:
            return std::make_unique<Ergo>(pool, connection);
        case Dialect::ethereum_stratum_2:
            break;
    }
    return std::make_unique<EthereumStratum2>(pool, connection);
}

}  // namespace adit::test
