// KawPow's stratum: classic stratum with an extranonce, and with the height that the hash depends on.
#include "pools/dialects/classic.hpp"
#include "pools/dialects/dialect_makers.hpp"
#include "pools/dialects/fields.hpp"

namespace adit::pools {
namespace {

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
    algorithms::Work read_position(const json::value& params) const override {
        return read_height(element(params, 5), settings().algorithm);
    }

    std::string submitter() const override { return user_and_worker(settings().url); }
};

}  // namespace

std::unique_ptr<Dialect> make_kawpow(DialectSettings settings) {
    return std::make_unique<KawPow>(std::move(settings));
}

}  // namespace adit::pools
