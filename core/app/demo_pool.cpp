#include "app/demo_pool.hpp"

#include "farm/random.hpp"
#include "pow/ethash.hpp"
#include "pow/hex.hpp"
#include "pow/target.hpp"

#include <boost/json/parse.hpp>

namespace adit::app {
namespace {

constexpr const char* extranonce = "ad17";

}  // namespace

DemoPool::DemoPool(std::shared_ptr<const supervisor::EpochData> data, double hashes_per_share)
    : data_(std::move(data)),
      difficulty_(hashes_per_share * 0x1p-32),
      header_(farm::random_header()),
      server_(loop_, [this](std::string_view line) { answer(line); }),
      thread_([this] { loop_.run(); }) {}

DemoPool::~DemoPool() {
    loop_.post([this] { loop_.stop(); });
}

stratum::PoolUrl DemoPool::url() const {
    return stratum::parse_pool_url(fmt::format("stratum2+tcp://demo@127.0.0.1:{}", server_.port()));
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
        reply["result"] =
            json::array{json::array{"mining.notify", "demo", "EthereumStratum/1.0.0"}, extranonce};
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
        send({{"id", nullptr}, {"method", "mining.set_difficulty"}, {"params", json::array{difficulty_}}});
        send({{"id", nullptr},
              {"method", "mining.notify"},
              {"params",
               json::array{"1", pow::to_hex(pow::seed_of(data_->epoch)), pow::to_hex(header_), true}}});
    }
}

std::string DemoPool::fault_of(std::string_view nonce_digits) {
    const auto nonce = pow::parse_hex_number(extranonce + std::string(nonce_digits));
    if (!nonce) {
        return "malformed nonce";
    }
    if (!pow::meets(pow::ethash(data_->dataset, header_, *nonce).final_hash,
                    pow::target_for_stratum_difficulty(difficulty_))) {
        return "low difficulty";
    }
    return seen_.insert(*nonce).second ? "" : "duplicate share";
}

void DemoPool::send(const json::object& message) {
    server_.send(json::serialize(message));
}

}  // namespace adit::app
