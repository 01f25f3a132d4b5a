#include "pools/harness.hpp"

#include "e2e/fixture_rig.hpp"

#include <csignal>

namespace adit::test {
namespace {

const Certificate& authority() {
    static const Certificate certificate = Certificate::authority();
    return certificate;
}

}  // namespace

std::string name_of(Dialect dialect) {
    constexpr std::array names{"Getwork", "Classic", "EthProxy", "EthereumStratum1", "EthereumStratum2"};
    return names.at(static_cast<std::size_t>(dialect));
}

Certificate trusted_certificate(const std::string& names, int days) {
    return authority().issue(names, days);
}

std::string with_scheme(const std::string& scheme, const std::string& url) {
    return scheme + url.substr(url.find("://"));
}

std::string with_host(const std::string& host, const std::string& url) {
    const std::string address = "127.0.0.1";
    return std::string(url).replace(url.find(address), address.size(), host);
}

std::string pool_entry(const std::string& url, PoolKeys keys) {
    keys.insert({{"timeouts", "{connect: 1h, response: 1h, no_work: 1h}"},
                 {"retry_delay", "20ms"},
                 {"return_interval", "never"},
                 {"poll_interval", "100ms"}});
    std::string entry = "  - url: '" + url + "'\n";
    for (const auto& [key, value] : keys) {
        entry.append("    ").append(key).append(": ").append(value).append("\n");
    }
    return entry;
}

Command mine_command(const std::string& pool_entries) {
    return {
        .arguments = {"mine", "-c", "rig.yaml", "--backend", "cpu", "--device-option", "threads=1"},
        .files = {{"rig.yaml",
                   "algorithm: ethash\nlog: {level: debug, status_interval: 200ms}\npools:\n" + pool_entries},
                  {"ca.pem", authority().pem()}}};
}

Command mine_on_fixture_command(const std::string& pool_entries) {
    const auto files = mine_command(pool_entries).files;
    Command command = FixtureRig{.settings = files.at("rig.yaml")}.command({"mine"});
    command.files.insert(files.begin(), files.end());
    return command;
}

bool recovers_from(ScriptedPool& pool, const std::function<void()>& fault) {
    const std::size_t earlier = pool.record().connections;
    fault();
    return pool.wait_until([&](const PoolRecord& seen) {
        return std::ranges::any_of(seen.shares, [&](const JudgedShare& share) {
            return share.connection > earlier && share.judgement == Judgement::valid;
        });
    });
}

void visit_each(std::deque<ScriptedPool>& pools, const Command& command,
                const std::function<void(std::size_t, const Process&)>& visit) {
    for (std::size_t place = 1; place < pools.size(); ++place) {
        pools[place].set_down(true);
    }
    const Process miner(command);
    for (std::size_t place = 0; place < pools.size(); ++place) {
        SCOPED_TRACE(pools[place].url(""));
        pools[place].set_down(false);
        if (place > 0) {
            pools[place - 1].set_down(true);
        }
        ASSERT_TRUE(pools[place].wait_for_valid_shares(2));
        if (visit) {
            ASSERT_NO_FATAL_FAILURE(visit(place, miner));
        }
        expect_no_invalid_or_duplicate_share(pools[place]);
    }
    expect_clean_stop(miner);
}

void expect_clean_stop(const Process& miner) {
    ASSERT_TRUE(miner.running());
    miner.signal(SIGINT);
    EXPECT_EQ(miner.wait_for_exit(), 0);
}

void expect_no_invalid_or_duplicate_share(const ScriptedPool& pool) {
    for (const JudgedShare& share : pool.record().shares) {
        ASSERT_TRUE(share.judgement == Judgement::valid || share.judgement == Judgement::stale)
            << share.problem << ", for job " << share.job;
    }
}

}  // namespace adit::test
