#include "pools/harness.hpp"

#include <csignal>
#include <set>

namespace adit::test {
namespace {

TEST(Outage, IsWaitedOutWithIdleDevicesHoweverItShows) {
    ScriptedPool pool;
    pool.set_down(true);
    const Process miner(mine_on_fixture_command(pool_entry(pool.url(), {{"retry_delay", "10ms"}})));
    ASSERT_TRUE(miner.wait_for_text("trying again", 7));
    pool.set_down(false);
    ASSERT_TRUE(pool.wait_for_valid_shares(1));

    const std::size_t idle_lines = count_occurrences(miner.err(), "waiting for work");
    pool.set_down(true);
    ASSERT_TRUE(miner.wait_for_text("waiting for work", idle_lines + 2));
    pool.refuse_logins("down for repairs");
    pool.set_down(false);
    ASSERT_TRUE(miner.wait_for_text("down for repairs", 2));

    // Nothing of the last session may linger.
    pool.set_extranonce("ffffff");
    pool.set_hashes_per_share(64);
    const std::string job = pool.send_job();
    pool.refuse_logins("");
    ASSERT_TRUE(pool.wait_for_share_of(job));
    expect_clean_stop(miner);
    expect_no_invalid_or_duplicate_share(pool);
}

TEST(Outage, PassesOverAPoolThatHangsInTheHandshakeOrHasNoWork) {
    ScriptedPool hanging({.certificate = trusted_certificate()});
    hanging.set_stalled(true);
    ScriptedPool idle({.first_job = false});
    const ScriptedPool working;
    const Process miner(
        mine_command(pool_entry(hanging.url(), {impatient, trusting}) +
                     pool_entry(idle.url(), {{"timeouts", "{no_work: 1s}"}, {"return_interval", "100ms"}}) +
                     pool_entry(working.url(), {{"report_hashrate", "false"}})));
    ASSERT_TRUE(working.wait_for_valid_shares(1));
    EXPECT_TRUE(miner.wait_for_text("no new work for 1 s"));

    // A pool that takes logins but gives no work has not proved itself, so mining goes on undisturbed.
    ASSERT_TRUE(idle.wait_for_logins(idle.record().logins.size() + 2));
    ASSERT_TRUE(working.wait_for_more_valid_shares());
    EXPECT_EQ(working.record().connections, 1U);
    EXPECT_TRUE(working.record().hashrates.empty());

    ASSERT_TRUE(idle.wait_for_share_of(idle.send_job()));
    expect_clean_stop(miner);
}

TEST(Outage, KeepsTheSharesThatWereNotSentAndSendsNoneTwice) {
    ScriptedPool pool({.hashes_per_share = 16});
    const Process miner(mine_command(pool_entry(pool.url()) + "healing: {hang_timeout: 1h}\n"));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    pool.set_stalled(true);
    ASSERT_TRUE(miner.wait_for_text("too many shares are waiting"));

    // With the worker frozen, whatever arrives later was found before the outage.
    const pid_t worker = miner.children().at(0);
    kill(worker, SIGSTOP);
    pool.set_down(true);
    ASSERT_TRUE(miner.wait_for_text("trying again", 3));
    const std::size_t earlier = pool.record().count(Judgement::valid);
    pool.set_stalled(false);
    pool.set_down(false);
    constexpr std::size_t queue_length = 256;
    ASSERT_TRUE(pool.wait_for_valid_shares(earlier + queue_length));
    kill(worker, SIGCONT);

    std::set<std::string> sent;
    for (const Request& request : pool.record().requests) {
        if (request.method == "mining.submit") {
            EXPECT_TRUE(sent.insert(request.text.substr(request.text.find("params"))).second) << request.text;
        }
    }
    expect_clean_stop(miner);
    expect_no_invalid_or_duplicate_share(pool);
}

}  // namespace
}  // namespace adit::test
