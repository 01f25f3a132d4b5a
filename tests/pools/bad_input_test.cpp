// Pools that are broken, or speak another dialect than the URL says.
#include "pools/harness.hpp"
#include "pools/socks_proxy.hpp"

namespace adit::test {
namespace {

const std::string zeros = '"' + std::string(64, '0') + '"';
const std::string ones = '"' + std::string(64, 'f') + '"';
const std::string not_hex = '"' + std::string(64, 'g') + '"';
const std::string fair_target = "\"07" + std::string(62, 'f') + '"';

std::string notification(const std::string& method, const std::string& params) {
    return R"({"id":null,"method":")" + method + R"(","params":)" + params + "}\n";
}

std::string job(const std::string& params) {
    return notification("mining.notify", "[\"bad\"," + params + "]");
}

std::string pushed_work(const std::string& result) {
    return R"({"id":0,"result":[)" + result + "]}\n";
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string result;
    for (std::size_t i = 0; i < times; ++i) {
        result += text;
    }
    return result;
}

/// Each with a part of the warning that it must cost.
using BadMessages = std::vector<std::pair<std::string, std::string>>;

BadMessages bad_messages(Dialect dialect) {
    switch (dialect) {
        case Dialect::classic:
            return {{job(ones + "," + zeros + "," + zeros + ",true"), "target is zero"},
                    {job(ones + "," + zeros + "," + ones + ",true"), "target is too easy"},
                    {job(zeros + "," + ones + ",true"), "seed belongs to no ethash epoch"},
                    {"not JSON\n", "refused a message"}};
        case Dialect::eth_proxy:
            return {{pushed_work(not_hex + "," + zeros + "," + fair_target), "header is not 64 hex digits"},
                    {pushed_work(ones + "," + zeros + ",\"-1\""), "target is not 1 to 64 hex digits"},
                    {pushed_work(ones + "," + ones + "," + fair_target), "seed belongs to no ethash epoch"},
                    {std::string(5000, '[') + "\n", "refused a message"}};
        case Dialect::ethereum_stratum_1:
            return {
                {notification("mining.set_difficulty", "[0]"), "difficulty is not a positive number"},
                {notification("mining.set_difficulty", "[-1]"), "difficulty is not a positive number"},
                {notification("mining.set_difficulty", "[1e-300]"), "target is too easy"},
                {job(ones + "," + zeros + "," + fair_target + ",true"), "seed belongs to no ethash epoch"},
                {notification("mining.set_extranonce", "[\"xyz\"]"), "extranonce is not hex"}};
        case Dialect::ethereum_stratum_2:
            // 0x35335b1b is epoch 892,558,107.
            return {{notification("mining.set", R"({"epoch":"35335b1b"})"), "epoch"},
                    {notification("mining.set", R"({"target":"0"})"), "target is zero"},
                    {notification("mining.set", R"({"extranonce":"0123456789abcdef"})"), "leaves no nonces"}};
        case Dialect::getwork:
        case Dialect::iron_fish:
        case Dialect::ergo:
            break;
    }
    return {};
}

/// Leaves out debug and status lines.
std::size_t warnings_with(const Process& miner, const std::string& text) {
    std::istringstream log(miner.err());
    std::size_t count = 0;
    for (std::string line; std::getline(log, line);) {
        count += line.find("warning") != std::string::npos ? count_occurrences(line, text) : 0;
    }
    return count;
}

TEST(BadMessages, CostAWarningOrAReconnectAndNoMore) {
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const Dialect dialect : all_dialects) {
        entries += pool_entry(pools.emplace_back(PoolOptions{.dialect = dialect}).url());
    }
    visit_each(pools, mine_command(entries), [&](std::size_t place, const Process& miner) {
        ScriptedPool& pool = pools[place];
        const std::vector<pid_t> workers = miner.children();
        for (const auto& bad : bad_messages(all_dialects.at(place))) {
            SCOPED_TRACE(bad.first.substr(0, 300));
            const std::size_t earlier = warnings_with(miner, bad.second);
            pool.send_raw(bad.first);
            ASSERT_TRUE(eventually([&] { return warnings_with(miner, bad.second) > earlier; }));
            ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
        }
        ASSERT_TRUE(recovers_from(pool, [&] { pool.send_raw(std::string(8 << 20, 'x')); }));
        EXPECT_EQ(miner.children(), workers);
    });
}

TEST(BadMessages, FromAPoolOfAnotherDialectLeadToTheNextPool) {
    constexpr std::array schemes{"http", "stratum+tcp", "stratum1+tcp", "stratum2+tcp", "stratum3+tcp"};
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const auto& [spoken, named] : {std::pair{Dialect::classic, Dialect::ethereum_stratum_1},
                                        {Dialect::ethereum_stratum_1, Dialect::eth_proxy},
                                        {Dialect::eth_proxy, Dialect::ethereum_stratum_2},
                                        {Dialect::ethereum_stratum_2, Dialect::ethereum_stratum_1},
                                        {Dialect::ethereum_stratum_1, Dialect::getwork},
                                        {Dialect::getwork, Dialect::eth_proxy}}) {
        pools.emplace_back(PoolOptions{.dialect = spoken});
        entries += pool_entry(with_scheme(schemes.at(static_cast<std::size_t>(named)), pools.back().url()),
                              {impatient});
    }
    const ScriptedPool right;
    const Process miner(mine_command(entries + pool_entry(right.url())));
    ASSERT_TRUE(right.wait_for_valid_shares(1));
    for (const ScriptedPool& pool : pools) {
        EXPECT_GT(warnings_with(miner, ":" + std::to_string(pool.port()) + ": "), 0U) << pool.url("");
        EXPECT_TRUE(pool.record().shares.empty());
    }
    expect_clean_stop(miner);
}

TEST(Floods, LeaveTheMinerOnTheLastJobAndTheLogShort) {
    ScriptedPool pool;
    const Process miner(mine_command(pool_entry(pool.url())));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_jobs(5000)));

    constexpr std::size_t flood = 20'000;
    for (const std::string& line :
         {notification("client.show_message", "[\"chatter\"]"), notification("chatter", "[]"),
          std::string(R"({"id":999,"error":"chatter"})"
                      "\n"),
          std::string("chatter\n"),
          std::string(R"({"id":7,"method":"client.get_version"})"
                      "\n")}) {
        SCOPED_TRACE(line);
        pool.send_raw(repeated(line, flood));
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
    }
    expect_clean_stop(miner);
    EXPECT_LT(count_occurrences(miner.err(), "chatter"), flood / 100);
    expect_no_invalid_or_duplicate_share(pool);
}

TEST(Output, HoldsNoControlCharacterAndNoPassword) {
    const std::string escapes = "\x1b[2J\a\r\b\x7f\u009b";
    const std::string json_escapes = R"(\u001b[2J\u0007\r\b\u007f\u009b\u0000)";
    const SocksProxy proxy("me:right-hunter2");
    const ScriptedPool locked_out;
    ScriptedPool pool;
    pool.refuse_logins(escapes + "refused hunter2");
    const Process miner(mine_command(
        pool_entry(locked_out.url("me:hunter2"), {{"proxy", proxy.url("me:wrong-hunter2")}}) +
        pool_entry(pool.url("me"), {{"password", "hunter2"}, {"proxy", proxy.url("me:right-hunter2")}})));
    ASSERT_TRUE(miner.wait_for_text("refused ***"));
    EXPECT_EQ(pool.record().logins.at(0).password, "hunter2");
    pool.refuse_logins("");
    pool.reject_shares(escapes + "\nforged line hunter2");
    ASSERT_TRUE(miner.wait_for_text("forged line ***"));
    pool.reject_shares("");

    pool.send_raw(
        notification("client.show_message", "[\"" + json_escapes + "shown hunter2\"]") +
        notification(json_escapes + "hunter2", "[]") + escapes + "\xff hunter2\n" +
        notification("mining.notify", "[\"" + json_escapes + "odd-id\"," + zeros + "," + ones + ",true]"));
    ASSERT_TRUE(miner.wait_for_text("shown ***"));
    ASSERT_TRUE(miner.wait_for_text("odd-id"));
    expect_clean_stop(miner);

    const std::string output = miner.out() + miner.err();
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "forged line", miner.out());
    EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "hunter2", output);
    EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "\nforged", output);
    EXPECT_EQ(output.find_first_of(std::string("\x1b\a\r\b\x7f\x9b\xff") + '\0'), std::string::npos);
}

}  // namespace
}  // namespace adit::test
