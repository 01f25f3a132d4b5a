// The client over real sockets, with pools on its own loop so that the order of events is certain.
#include "pools/pool_client.hpp"
#include "base/hash.hpp"
#include "net/line_server.hpp"
#include "pools/share_ledger.hpp"
#include "support/scripted_pool.hpp"
#include "unit/pools/expect_text.hpp"

#include <algorithm>

namespace adit::pools {
namespace {

using namespace std::chrono_literals;
using test::holds;

void ignore(const std::string& /*failure*/) {}

/// A pool of classic stratum that takes any share.
class FakePool {
public:
    explicit FakePool(net::EventLoop& loop)
        : server_{loop, [this](std::string_view line) { answer(line); }} {}

    PoolSettings settings() const {
        auto url = parse_pool_url("stratum+tcp://wallet:x@127.0.0.1:" + std::to_string(server_.port()));
        return {.url = url, .timeouts = {1min, 1min, 1h}, .retry_delay = 10ms, .return_interval = 20ms};
    }

    static std::string job_line(std::uint8_t header, bool clean = true, std::uint32_t epoch = 0) {
        return R"({"method":"mining.notify","params":[")" + std::to_string(header) + R"(",")" +
               to_hex(Hash256{header}) + R"(",")" + to_hex(algorithms::seed_of({.seed_count = epoch})) +
               R"(","ffff",)" + (clean ? "true" : "false") + "]}";
    }

    void send(const std::string& lines) { server_.send(lines); }

    /// Makes the client end the connection.
    void misbehave() { send(R"({"method":"mining.set_extranonce"})"); }

    std::string after_login = job_line(1);
    std::string login_error;
    std::string share_error;
    int logins = 0;
    int shares = 0;
    int hashrates = 0;

private:
    void answer(std::string_view line) {
        const auto reply = [&](const std::string& error) {
            return std::string{line.substr(0, line.find(','))} +
                   (error.empty() ? R"(,"result":true})" : R"(,"error":")" + error + R"("})");
        };
        const auto calls = [line](std::string_view method) {
            return line.find(method) != std::string_view::npos;
        };
        if (calls("mining.authorize")) {
            ++logins;
            send(reply(login_error) + "\n" + after_login);
        } else if (calls("mining.submit")) {
            ++shares;
            send(reply(share_error));
        } else {
            hashrates += calls("eth_submitHashrate") ? 1 : 0;
            send(reply(calls(R"("mining.subscribe","params":[])") ? "" : "unknown method"));
        }
    }

    net::LineServer server_;
};

class Client : public testing::Test, private PoolObserver {
protected:
    void start(std::vector<PoolSettings> pools) {
        PoolObserver& observer = *this;
        client.emplace(network, algorithms::Algorithm("ethash"), std::move(pools), observer, 1);
    }

    [[nodiscard]] bool run_until(const std::function<bool()>& condition) {
        const auto deadline = std::chrono::steady_clock::now() + test::patience;
        Timer tick{loop};
        while (!condition() && std::chrono::steady_clock::now() < deadline) {
            tick.start(1ms, [this] { loop.stop(); });
            loop.run();
        }
        return condition();
    }

    [[nodiscard]] bool mines_on(std::size_t pool) {
        return run_until([&] { return job && job->pool == pool; });
    }

    [[nodiscard]] bool has_outcomes(std::size_t count) {
        return run_until([&] { return outcomes.size() == count; });
    }

    [[nodiscard]] bool notices_say(const std::string& words) {
        return run_until([&] { return static_cast<bool>(holds(notices, words)); });
    }

    net::EventLoop loop;
    net::SocketNetwork network{loop};
    FakePool first{loop};
    FakePool second{loop};
    std::optional<PoolClient> client;
    std::shared_ptr<const Job> job;
    std::string history;  ///< the id of each job, or "-" for none
    std::vector<ShareOutcome> outcomes;
    std::string notices;
    std::function<void()> after_job = [] {};

private:
    void on_job(std::size_t pool, std::shared_ptr<const Job> given) override {
        job = std::move(given);
        EXPECT_TRUE(!job || job->pool == pool);
        history += job ? job->id : "-";
        after_job();
    }
    void on_outcome(const ShareOutcome& outcome) override { outcomes.push_back(outcome); }
    void on_notice(log::Level level, const std::string& text) override {
        notices += level == log::Level::debug ? "" : text + "\n";
    }
};

TEST_F(Client, TheLastJobOfOneReadWinsAndIsCleanIfAnyWas) {
    start({first.settings()});
    ASSERT_TRUE(mines_on(0));
    const auto old = job;
    first.send(FakePool::job_line(2) + "\n" + FakePool::job_line(3, false));
    ASSERT_TRUE(run_until([&] { return job != old; }));
    EXPECT_EQ(history, "13");
    EXPECT_TRUE(job->clean);

    client->submit({.job = old, .device = 7});
    EXPECT_TRUE(outcomes.empty()) << "the observer is never called from within a call";
    ASSERT_TRUE(has_outcomes(1));
    EXPECT_EQ(outcomes[0].verdict, Verdict::stale);
    EXPECT_EQ(outcomes[0].device, 7U);
    EXPECT_EQ(first.shares, 0);
}

TEST_F(Client, AShareWaitsForItsOwnPoolWhileAnotherHasTheSameJob) {
    start({first.settings(), second.settings()});
    ASSERT_TRUE(mines_on(0));
    const auto old = job;
    first.login_error = "closed for the night";
    first.misbehave();
    ASSERT_TRUE(mines_on(1));
    client->submit({.job = old});
    ASSERT_TRUE(run_until([&] { return first.logins > 3; }));
    EXPECT_EQ(history, "1-1") << "failed tries of the preferred pool disturb nothing";

    const auto of_second = job;
    first.login_error.clear();
    ASSERT_TRUE(mines_on(0));
    EXPECT_EQ(history, "1-11") << "the return leaves no gap";
    client->submit({.job = of_second});
    ASSERT_TRUE(has_outcomes(2));
    for (std::size_t pool = 0; pool < 2; ++pool) {
        EXPECT_EQ(outcomes[pool].pool, pool);
        EXPECT_EQ(outcomes[pool].verdict, Verdict::accepted);
    }
    EXPECT_EQ(std::pair(first.shares, second.shares), std::pair(1, 1));
}

TEST_F(Client, GetworkKeepsAShareThatCouldNotBePostedButNeverPostsOneTwice) {
    test::ScriptedPool node{{.dialect = test::Dialect::getwork}};
    start({{.url = parse_pool_url(node.url("")),
            .timeouts = {1min, 1min, 1h},
            .poll_interval = 1h,
            .retry_delay = 10ms}});
    ASSERT_TRUE(mines_on(0));
    node.set_stalled(true);
    client->submit({.job = job, .nonce = 1, .device = 1});
    client->submit({.job = job, .nonce = 2, .device = 2});
    ASSERT_TRUE(run_until([&] { return node.record().requests_for("eth_submitWork") == 1; }));
    node.set_down(true);
    ASSERT_TRUE(has_outcomes(1));
    EXPECT_EQ(outcomes[0].verdict, Verdict::unanswered);

    node.set_stalled(false);
    node.set_down(false);
    ASSERT_TRUE(has_outcomes(2));
    EXPECT_TRUE(outcomes[1].device == 2 && outcomes[1].latency);
    EXPECT_EQ(node.record().requests_for("eth_submitWork"), 2U);
}

TEST_F(Client, MovesToANewlyPreferredPoolWithoutAGapOnceThatWorks) {
    second.login_error = "not yet";
    start({first.settings(), second.settings()});
    ASSERT_TRUE(mines_on(0));
    EXPECT_THROW(client->prefer(2, ignore), std::out_of_range);
    client->prefer(1, ignore);
    ASSERT_TRUE(notices_say("not usable yet: login refused: not yet"));
    EXPECT_EQ(history, "1");
    second.login_error.clear();
    ASSERT_TRUE(mines_on(1));
    client->prefer(0, ignore);
    ASSERT_TRUE(mines_on(0));
    EXPECT_EQ(history, "111");
}

TEST_F(Client, FailsOverFromANewlyPreferredPoolToTheTopOfTheListAndBack) {
    start({first.settings(), second.settings()});
    client->prefer(1, ignore);
    ASSERT_TRUE(mines_on(1));
    EXPECT_EQ(first.logins, 0);
    second.login_error = "closed for the night";
    second.misbehave();
    ASSERT_TRUE(mines_on(0));
    second.login_error.clear();
    EXPECT_TRUE(mines_on(1));
}

TEST_F(Client, KeepsTryingPoolsThatAllRefuse) {
    first.login_error = second.login_error = "wrong password x";
    start({first.settings(), second.settings()});
    ASSERT_TRUE(run_until([&] { return second.logins > 3; }));
    EXPECT_TRUE(holds(notices, "login refused: wrong password ***"));
    EXPECT_EQ(history, "");
    second.login_error.clear();
    EXPECT_TRUE(mines_on(1));
}

TEST_F(Client, ALoopOfRedirectsLeadsToTheNextPool) {
    first.after_login = R"({"method":"client.reconnect","params":[]})";
    start({first.settings(), second.settings()});
    ASSERT_TRUE(mines_on(1));
    EXPECT_TRUE(holds(notices, "too many redirects"));
}

TEST_F(Client, EpochChangesAreBoundedAndTheLatestJobWinsWhenTheBoundLifts) {
    start({first.settings()});
    ASSERT_TRUE(mines_on(0));
    std::uint32_t epoch = 0;
    while (job) {
        ASSERT_LT(++epoch, 100U);
        first.send(FakePool::job_line(2, true, epoch));
        ASSERT_TRUE(run_until([&] { return !job || job->work.epoch.number == epoch; }));
    }
    EXPECT_GT(epoch, static_cast<std::uint32_t>(EpochChangeLimit::burst));
    first.send(FakePool::job_line(3, true, 200));
    EXPECT_TRUE(run_until([&] { return job && job->work.epoch.number == 200; }));
    EXPECT_TRUE(holds(notices, "too often"));
}

TEST_F(Client, ARunOfRejectsNamesItsLikelyCause) {
    for (const auto& [error, cause] : {std::pair{"Low difficulty share", "check --algo"},
                                       {"Stale share", "as stale"},
                                       {"Duplicate share", "as duplicates"},
                                       {"Unauthorized worker", "want of a login"}}) {
        job.reset();
        first.share_error = error;
        start({first.settings()});
        ASSERT_TRUE(mines_on(0));
        for (int count = 0; count < RejectRun::length_to_report; ++count) {
            client->submit({.job = job});
        }
        ASSERT_TRUE(notices_say(cause)) << notices;
        EXPECT_EQ(outcomes.back().reason, error);
    }
}

TEST_F(Client, MoreSharesThanMayBeUnansweredAllGoOut) {
    start({first.settings()});
    ASSERT_TRUE(mines_on(0));
    for (int count = 0; count < 200; ++count) {
        client->submit({.job = job});
    }
    ASSERT_TRUE(has_outcomes(200));
    EXPECT_EQ(std::ranges::count(outcomes, Verdict::accepted, &ShareOutcome::verdict), 200);
}

TEST_F(Client, ReportsTheHashrateSparinglyAndOnlyIfAllowed) {
    for (const bool allowed : {false, true}) {
        auto settings = first.settings();
        settings.report_hashrate = allowed;
        job.reset();
        outcomes.clear();
        start({settings});
        ASSERT_TRUE(mines_on(0));
        for (int count = 0; count < 10; ++count) {
            client->set_hashrate(count * 1e6);
        }
        client->submit({.job = job});
        ASSERT_TRUE(has_outcomes(1));
        EXPECT_EQ(first.hashrates, allowed ? 1 : 0);
    }
}

TEST_F(Client, AFloodOfRedirectsDoesNotFloodTheLog) {
    start({first.settings()});
    ASSERT_TRUE(mines_on(0));
    for (int count = 0; count < 2000; ++count) {
        first.send(R"({"method":"client.reconnect","params":["127.0.0.2",1]})");
    }
    first.send(FakePool::job_line(2));
    ASSERT_TRUE(run_until([&] { return history == "12"; }));
    EXPECT_TRUE(holds(notices, "refused a redirect to 127.0.0.2:1"));
    EXPECT_LT(std::ranges::count(notices, '\n'), 100);
}

TEST_F(Client, TheObserverMayDestroyIt) {
    after_job = [this] {
        client->submit({.job = job});
        client.reset();
    };
    start({first.settings()});
    ASSERT_TRUE(run_until([&] { return first.shares == 1; }));
    EXPECT_TRUE(outcomes.empty());
}

}  // namespace
}  // namespace adit::pools
