#include "app/demo_pool.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "base/random.hpp"

#include <boost/json/parse.hpp>

namespace adit::app {
namespace {

constexpr const char* extranonce = "ad17";

}  // namespace

DemoPool::DemoPool(algorithms::Algorithm algorithm, std::shared_ptr<const mining::HostDataset> data,
                   std::uint64_t block, double hashes_per_share)
    : data_(std::move(data)),
      speaks_kawpow_stratum_(std::ranges::count(algorithm.row().dialects, algorithms::DialectKind::kawpow) >
                             0),
      difficulty_(hashes_per_share * 0x1p-32),
      work_{random_header(), data_->epoch, block, algorithms::target_for_stratum_difficulty(difficulty_)},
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
    const json::value* id = request.find_pointer("/id", ignored);
    const json::value* method = request.find_pointer("/method", ignored);
    if (id == nullptr || method == nullptr) {
        return;
    }
    json::object reply{{"id", *id}, {"result", true}, {"error", nullptr}};
    if (*method == "mining.subscribe") {
        const json::array subscription{"mining.notify", "demo", "EthereumStratum/1.0.0"};
        reply["result"] = json::array{
            speaks_kawpow_stratum_ ? json::value(nullptr) : json::value(subscription), extranonce};
    } else if (*method == "mining.submit") {
        const json::value* digits = request.find_pointer("/params/2", ignored);
        const std::string fault =
            digits != nullptr && digits->is_string() ? fault_of(digits->get_string()) : "no nonce";
        if (!fault.empty()) {
            reply["result"] = false;
            reply["error"] = json::array{20, fault, nullptr};
        }
    }
    send(reply);
    if (*method == "mining.authorize") {
        send_job();
    }
}

void DemoPool::send_job() {
    const auto notify = [this](const char* method, const json::array& params) {
        send({{"id", nullptr}, {"method", method}, {"params", params}});
    };
    const std::string header = to_hex(work_.header);
    const std::string seed = to_hex(algorithms::seed_of(work_.epoch));
    if (speaks_kawpow_stratum_) {
        notify("mining.notify", {"1", header, seed, to_hex(work_.target), true, work_.height});
    } else {
        notify("mining.set_difficulty", json::array(1, difficulty_));
        notify("mining.notify", {"1", seed, header, true});
    }
}

std::string DemoPool::fault_of(std::string_view nonce_digits) {
    const auto nonce =
        parse_hex_number((speaks_kawpow_stratum_ ? "" : extranonce) + std::string(nonce_digits));
    if (!nonce) {
        return "malformed nonce";
    }
    const algorithms::HashResult result =
        data_->hash_function.hash(data_->dataset, {work_.header, work_.height, *nonce});
    if (!algorithms::meets(result.final_hash, work_.target)) {
        return "low difficulty";
    }
    return seen_.insert(*nonce).second ? "" : "duplicate share";
}

void DemoPool::send(const json::object& message) {
    server_.send(json::serialize(message));
}

}  // namespace adit::app
