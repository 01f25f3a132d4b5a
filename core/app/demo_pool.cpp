#include "app/demo_pool.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "pools/dialects/message.hpp"

#include <boost/json/parse.hpp>

#include <algorithm>

namespace adit::app {
namespace {

using algorithms::DialectKind;
using pools::element;
using pools::member;
using pools::text_of;

constexpr const char* extranonce = "ad17";

DialectKind dialect_for(algorithms::Algorithm algorithm) {
    const auto& dialects = algorithm.row().dialects;
    return std::ranges::count(dialects, DialectKind::ethereum_stratum_1) > 0 ? DialectKind::ethereum_stratum_1
                                                                             : dialects.front();
}

/// Rounding the target's leading digits changes its difficulty by too little to notice.
std::string decimal(const Hash256& target) {
    return fmt::format("{:.0f}", 0x1p256 / algorithms::hashes_per_share(target));
}

algorithms::Work made_up_work(const mining::HostDataset& data, std::uint64_t block, double difficulty) {
    algorithms::Work work = algorithms::random_work(data.hash_function, data.epoch, block);
    if (!work.long_header.empty()) {
        // A whole header holds the block's target, which a random one would make easier than a share's.
        auto header = work.long_header;
        std::fill(header.begin() + sizeof(Hash256), header.end(), 0);
        work.set_long_header(header);
    }
    work.target = algorithms::target_for_stratum_difficulty(difficulty);
    return work;
}

}  // namespace

DemoPool::DemoPool(algorithms::Algorithm algorithm, std::shared_ptr<const mining::HostDataset> data,
                   std::uint64_t block, double hashes_per_share)
    : data_(std::move(data)),
      dialect_(dialect_for(algorithm)),
      difficulty_(hashes_per_share * 0x1p-32),
      work_(made_up_work(*data_, block, difficulty_)),
      server_(loop_, [this](std::string_view line) { answer(line); }),
      thread_([this] { loop_.run(); }) {}

DemoPool::~DemoPool() {
    loop_.post([this] { loop_.stop(); });
}

pools::PoolUrl DemoPool::url() const {
    return pools::parse_pool_url(fmt::format("stratum2+tcp://demo@127.0.0.1:{}", server_.port()));
}

void DemoPool::answer(std::string_view line) {
    boost::system::error_code ignored;
    const json::value request = json::parse(line, ignored);
    if (member(request, "id").is_null() || member(request, "method").is_null()) {
        return;
    }
    if (dialect_ == DialectKind::iron_fish) {
        answer_iron_fish(request);
    } else if (dialect_ == DialectKind::eth_proxy) {
        answer_eth_proxy(request);
    } else {
        answer_stratum(request);
    }
}

void DemoPool::answer_stratum(const json::value& request) {
    const json::value& method = member(request, "method");
    if (method == "mining.subscribe") {
        const json::array subscription{"mining.notify", "demo", "EthereumStratum/1.0.0"};
        const bool names_itself = dialect_ == DialectKind::ethereum_stratum_1;
        reply_to(request, json::array{names_itself ? json::value(subscription) : json::value(), extranonce});
    } else if (method == "mining.submit") {
        const std::string digits(text_of(element(member(request, "params"), 2)));
        reply_to(request, true, fault_of(dialect_ == DialectKind::kawpow ? digits : extranonce + digits));
    } else {
        reply_to(request, true);
    }
    if (method == "mining.authorize") {
        send_job();
    }
}

void DemoPool::send_job() {
    const auto notify = [this](const char* method, const json::array& params) {
        send({{"id", nullptr}, {"method", method}, {"params", params}});
    };
    const std::string header = to_hex(work_.header);
    if (dialect_ == DialectKind::ergo) {
        notify("mining.notify", {"1", work_.height, header, "", "", 2, decimal(work_.target), "", true});
        return;
    }
    const std::string seed = to_hex(algorithms::seed_of(work_.epoch));
    if (dialect_ == DialectKind::kawpow) {
        notify("mining.notify", {"1", header, seed, to_hex(work_.target), true, work_.height});
    } else {
        notify("mining.set_difficulty", json::array(1, difficulty_));
        notify("mining.notify", {"1", seed, header, true});
    }
}

void DemoPool::answer_eth_proxy(const json::value& request) {
    const json::value& method = member(request, "method");
    if (method == "eth_getWork") {
        reply_to(request,
                 json::array{"0x" + to_hex(work_.header), "0x" + to_hex(algorithms::seed_of(work_.epoch)),
                             "0x" + to_hex(work_.target), "0x" + nonce_to_hex(work_.height)});
    } else if (method == "eth_submitWork") {
        reply_to(request, true, fault_of(text_of(element(member(request, "params"), 0))));
    } else {
        reply_to(request, true);
    }
}

void DemoPool::answer_iron_fish(const json::value& request) {
    const auto tell = [this](const char* method, const json::object& body) {
        send({{"id", 0}, {"method", method}, {"body", body}});
    };
    if (member(request, "method") == "mining.subscribe") {
        tell("mining.subscribed", {{"clientId", 1}, {"xn", extranonce}});
        tell("mining.set_target", {{"target", to_hex(work_.target)}});
        tell("mining.notify", {{"miningRequestId", 1}, {"header", to_hex(work_.long_header)}});
    } else {
        const std::string fault = fault_of(text_of(member(member(request, "body"), "randomness")));
        tell("mining.submitted",
             {{"id", member(request, "id")}, {"result", fault.empty()}, {"message", fault}});
    }
}

std::string DemoPool::fault_of(std::string_view nonce_digits) {
    const auto nonce = parse_hex_number(nonce_digits);
    if (!nonce) {
        return "malformed nonce";
    }
    const algorithms::HashFunction& function = data_->hash_function;
    if (!function.meets(function.hash(data_->dataset, work_.attempt(*nonce)).final_hash, work_.target)) {
        return "low difficulty";
    }
    return seen_.insert(*nonce).second ? "" : "duplicate share";
}

void DemoPool::reply_to(const json::value& request, json::value result, const std::string& fault) {
    json::object reply{{"id", member(request, "id")}, {"result", std::move(result)}, {"error", nullptr}};
    if (!fault.empty()) {
        reply["result"] = false;
        reply["error"] = json::array{20, fault, nullptr};
    }
    send(reply);
}

void DemoPool::send(const json::object& message) {
    server_.send(json::serialize(message));
}

}  // namespace adit::app
