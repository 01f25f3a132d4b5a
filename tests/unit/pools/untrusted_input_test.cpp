// What a broken or hostile pool can and cannot do.
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "net/line_buffer.hpp"
#include "unit/pools/dialogue.hpp"
#include "unit/pools/expect_text.hpp"

#include <random>

namespace adit::pools {
namespace {

using namespace std::chrono_literals;
using enum DialectKind;
using test::holds;

std::string classic_job(const std::string& seed, const std::string& target) {
    return "{'method':'mining.notify','params':['j2','$other','" + seed + "'," + target + ",true]}";
}

/// The line costs a message with these words, and the next job is mined as if it had not come.
void expect_refused(DialectKind kind, const std::string& line, const std::string& words) {
    SCOPED_TRACE(std::string{name_of(kind)} + ": " + line);
    auto pool = Dialogue::mining(kind);
    const auto target = pool.job().work.target;
    pool.receive(line);
    EXPECT_TRUE(holds(pool.complaints(), words));
    EXPECT_TRUE(pool.events().empty());
    pool.receive(job_line(kind, "$other"));
    EXPECT_EQ(pool.take<Job>().size(), 1U);
    EXPECT_EQ(pool.job().work.target, target);
}

TEST(UntrustedInput, BadJsonAndBadHexCostAMessage) {
    for (const auto kind : stratum_dialects) {
        for (const std::string line : {"HTTP/1.1 400 Bad Request", "[1]", "{'id':1", "\x1b[2J"}) {
            expect_refused(kind, line, "not a JSON object");
        }
        expect_refused(kind, "{'params':" + std::string(5000, '['), "nests deeper");
        for (const auto& header :
             {std::string{}, std::string(63, '7'), std::string(65, '7'), std::string(64, 'z')}) {
            expect_refused(kind, job_line(kind, header), "header is not 64 hex digits");
        }
    }
    expect_refused(classic, "{'method':'mining.notify'}", "job id");
    expect_refused(classic, "{'method':'mining.notify','params':['" + std::string(257, 'j') + "']}",
                   "job id");
}

TEST(UntrustedInput, AnUnusableTargetOrDifficultyCostsAMessage) {
    expect_refused(classic, classic_job("$seed", "'0x0'"), "zero");
    expect_refused(classic, classic_job("$seed", "'11" + std::string(62, '0') + "'"), "too easy");
    for (const auto& target :
         std::vector<std::string>{"'-1'", "'0x'", "7", "'" + std::string(65, '1') + "'"}) {
        expect_refused(classic, classic_job("$seed", target), "not 1 to 64 hex digits");
    }
    const auto set_difficulty = [](const std::string& value) {
        return "{'method':'mining.set_difficulty','params':[" + value + "]}";
    };
    for (const std::string value : {"0", "-1", "'nan'", "'inf'", "null", "", "[1]"}) {
        expect_refused(ethereum_stratum_1, set_difficulty(value), "not a positive number");
    }
    expect_refused(ethereum_stratum_1, set_difficulty("1e-300"), "too easy");
    expect_refused(ethereum_stratum_1, set_difficulty("1e300"), "zero");
    expect_refused(ethereum_stratum_2, "{'method':'mining.set','params':{'target':'0'}}", "zero");
}

TEST(UntrustedInput, SixteenHashesAShareIsStillTaken) {
    auto pool = Dialogue::mining(ethereum_stratum_1);
    pool.receive("{'method':'mining.set_difficulty','params':[3.72523e-9]}");
    pool.receive(job_line(ethereum_stratum_1));
    EXPECT_NEAR(algorithms::hashes_per_share(pool.job().work.target), 16, 0.01);
}

TEST(UntrustedInput, TheSeedSearchEndsAtTheLastEpoch) {
    const auto seed = [](std::uint32_t count) { return to_hex(algorithms::seed_of({.seed_count = count})); };
    auto pool = Dialogue::mining(classic);
    pool.receive(classic_job(seed(algorithms::max_epoch), "'$target'"));
    EXPECT_EQ(pool.job().work.epoch.number, algorithms::max_epoch);
    expect_refused(classic, classic_job(seed(algorithms::max_epoch + 1), "'$target'"),
                   "no ethash epoch up to 2047");
    expect_refused(classic, classic_job("$header", "'$target'"), "check --algo");
}

TEST(UntrustedInput, AnEpochOrExtranonceThatWouldSpoilEveryShareEndsTheConnection) {
    const std::vector<std::pair<DialectKind, std::string>> cases{
        {ethereum_stratum_2, "{'method':'mining.set','params':{'epoch':'3533571b'}}"},
        {ethereum_stratum_2, "{'method':'mining.set','params':{'epoch':'100000001'}}"},
        {ethereum_stratum_2, "{'method':'mining.set','params':{'epoch':-1}}"},
        {ethereum_stratum_2, "{'method':'mining.set','params':{'extranonce':'xyz'}}"},
        {ethereum_stratum_1, "{'method':'mining.set_extranonce','params':['0123456789abcdef']}"},
        {ethereum_stratum_1, "{'method':'mining.set_extranonce','params':[]}"},
    };
    for (const auto& [kind, line] : cases) {
        auto pool = Dialogue::mining(kind);
        pool.receive(line);
        pool.receive(job_line(kind, "$other"));
        EXPECT_EQ(pool.take<Failure>().size(), 1U) << line;
        EXPECT_TRUE(pool.events().empty()) << line;
    }
}

TEST(UntrustedInput, AHeightPastTheLastEpochIsRefused) {
    Dialogue pool{ethereum_stratum_2};
    auto lines = login_lines(ethereum_stratum_2);
    lines.back() = "{'method':'mining.notify','params':['j1','ffffffffffffffff','$header','1']}";
    for (const auto& line : lines) {
        pool.receive(line);
    }
    EXPECT_TRUE(pool.take<Job>().empty());
    EXPECT_TRUE(holds(pool.complaints(), "past epoch 2047"));
}

TEST(UntrustedInput, AKawPowJobNeedsAHeightWithinTheLastEpoch) {
    for (const std::string height : {"", ",null", ",-1", ",1e30", ",15360000", ",18446744073709551615"}) {
        expect_refused(kawpow,
                       "{'method':'mining.notify','params':['j2','$other','$seed','ff',true" + height + "]}",
                       "no height at which kawpow can be mined");
    }
}

TEST(UntrustedInput, APoolOfAnotherDialectNeverGivesAJob) {
    for (const auto ours : stratum_dialects) {
        for (const auto theirs : stratum_dialects) {
            // eth-proxy takes classic's jobs, as ethminer does.
            if (ours == theirs || (ours == eth_proxy && theirs == classic)) {
                continue;
            }
            Dialogue pool{ours};
            for (const auto& line : login_lines(theirs)) {
                pool.receive(line);
            }
            pool.receive(job_line(theirs));
            pool.wait(3min);
            EXPECT_TRUE(pool.take<Job>().empty() && pool.failed())
                << name_of(ours) << ", " << name_of(theirs);
        }
    }
}

TEST(UntrustedInput, AWrongDialectShowsInTheFirstJobIfThePoolTakesAnyGreeting) {
    for (const auto& [ours, theirs] :
         {std::pair{classic, ethereum_stratum_1}, {ethereum_stratum_1, classic}}) {
        Dialogue pool{ours};
        for (const auto& line : login_lines(ours)) {
            pool.receive(line);
        }
        pool.receive(job_line(theirs));
        EXPECT_TRUE(pool.failed());
        EXPECT_TRUE(holds(pool.complaints(), "another dialect"));
    }
}

TEST(UntrustedInput, ALineHasALongestLength) {
    auto pool = Dialogue::mining(classic);
    auto line = wire(job_line(classic));
    line.resize(net::LineBuffer::max_line_bytes, ' ');
    pool.receive_bytes(line + "\n" + line);
    EXPECT_EQ(pool.take<Job>().size(), 1U);
    EXPECT_FALSE(pool.failed());
    pool.receive_bytes(" ");
    EXPECT_TRUE(holds(pool.complaints(), "longer than 16384 bytes"));
}

TEST(UntrustedInput, AFloodCostsAFewMessagesAndThenTheConnection) {
    auto pool = Dialogue::mining(classic);
    for (int count = 0; count < 500; ++count) {
        pool.receive("{'method':'client.show_message','params':['Hello']}");
        pool.receive("{'id':4321,'error':'Oops'}");
    }
    EXPECT_FALSE(pool.failed());
    for (int count = 0; count < 500; ++count) {
        pool.receive("junk");
    }
    EXPECT_EQ(pool.take<Notice>().size(), 10U);
    EXPECT_TRUE(holds(pool.complaints(), "too many bad messages"));
}

TEST(UntrustedInput, UnansweredRequestsAreBounded) {
    auto pool = Dialogue::mining(classic);
    for (int count = 0; count < 1000; ++count) {
        pool.report_hashrate(1);
        if (pool.dialect().can_submit()) {
            pool.submit(1);
        }
    }
    EXPECT_EQ(pool.sent().size(), Dialect::max_unanswered_shares + 2);
}

TEST(UntrustedInput, AnEchoedPasswordIsMasked) {
    auto pool = Dialogue::mining(classic);
    EXPECT_EQ(pool.answer_to("{'id':$id,'error':'bad secret'}").reason, "bad ***");
    pool.receive("{'method':'client.show_message','params':['your password is secret']}");
    pool.receive("{'method':'secret'}");
    EXPECT_FALSE(holds(pool.complaints(), "secret"));
}

/// A session with good, bad and damaged lines, and the answers to the shares that the test submits.
std::string random_traffic(DialectKind kind, std::mt19937& random) {
    const std::vector<std::string> lines{
        job_line(kind),
        job_line(kind, "$other"),
        "{'id':0,'result':true}",
        "{'id':999,'error':[21,'Stale \xc3\xa9']}\r",
        "{'method':'mining.set_difficulty','params':[0.25]}",
        "{'method':'mining.set_extranonce','params':['af4c']}",
        "{'method':'mining.set','params':{'extranonce':'1','target':'ffff'}}",
        "{'id':9,'method':'client.get_version'}",
        "{'method':'client.reconnect','params':['b',1]}",
    };
    // Any other line would end a getwork session at once.
    const auto choices = kind == getwork ? 4 : lines.size();
    std::string traffic;
    for (int count = 0; count < 20; ++count) {
        auto line = wire(lines[random() % choices]);
        if (random() % 10 == 0) {
            line[random() % line.size()] = static_cast<char>(random());
        }
        traffic += random() % 200 == 0 ? std::string(net::LineBuffer::max_line_bytes, ' ') : "";
        traffic += line + "\n";
    }
    return traffic;
}

TEST(Framing, HowBytesAreSplitNeverChangesTheEvents) {
    for (const auto kind : all_dialects) {
        std::size_t events = 0;
        for (unsigned seed = 0; seed < 100; ++seed) {
            std::mt19937 random{seed};
            const auto traffic = random_traffic(kind, random);
            const auto outcome = [&](std::size_t longest_piece) {
                auto pool = Dialogue::mining(kind);
                for (int share = 0; share < 8; ++share) {
                    pool.submit(1);
                }
                for (std::string_view rest = traffic; !rest.empty();) {
                    const auto piece =
                        rest.substr(0, longest_piece - random() % std::min(longest_piece, 200UL));
                    pool.receive_bytes(piece);
                    rest.remove_prefix(piece.size());
                }
                return std::pair{pool.events(), pool.sent()};
            };
            const auto whole = outcome(SIZE_MAX);
            events += whole.first.size();
            for (const std::size_t longest_piece : {1, 7, 300}) {
                ASSERT_EQ(outcome(longest_piece), whole) << name_of(kind) << ", seed " << seed;
            }
        }
        EXPECT_GT(events, 300U) << "the traffic is too poor to show anything in " << name_of(kind);
    }
}

}  // namespace
}  // namespace adit::pools
