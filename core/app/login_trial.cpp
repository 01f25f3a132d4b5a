#include "app/login_trial.hpp"

#include "base/random.hpp"
#include "net/channel.hpp"
#include "net/event_loop.hpp"
#include "pools/pool_client.hpp"

namespace adit::app {
namespace {

/// A pool that is silent to the wrong dialects uses up a response timeout for each.
constexpr std::chrono::minutes patience{1};

class LoginTrial final : private pools::PoolObserver {
public:
    LoginTrial(algorithms::Algorithm algorithm, const pools::PoolSettings& pool)
        : client_(network_, algorithm, {pool}, *this, random_seed()) {}

    std::optional<std::string> run() {
        timer_.start(patience, [this] { end("the pool sent no job within a minute"); });
        loop_.run();
        return failure_;
    }

private:
    void on_job(std::size_t /*pool*/, std::shared_ptr<const pools::Job> job) override {
        if (job) {
            end(std::nullopt);
        }
    }

    void on_outcome(const pools::ShareOutcome& /*outcome*/) override {}

    void on_notice(log::Level level, const std::string& text) override {
        if (level >= log::Level::warning) {
            // The client would try again, but this trial does not.
            end(text.substr(0, text.rfind("; trying again")));
        }
    }

    void end(std::optional<std::string> failure) {
        if (!std::exchange(has_ended_, true)) {
            failure_ = std::move(failure);
            loop_.stop();
        }
    }

    bool has_ended_ = false;
    std::optional<std::string> failure_;
    net::EventLoop loop_;
    net::SocketNetwork network_{loop_};
    Timer timer_{loop_};
    pools::PoolClient client_;
};

}  // namespace

std::optional<std::string> try_login(algorithms::Algorithm algorithm, const pools::PoolSettings& pool) {
    return LoginTrial(algorithm, pool).run();
}

}  // namespace adit::app
