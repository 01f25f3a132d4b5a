// What Adit tries with a pool, and what it remembers of the answers.
#include "pools/dialect_search.hpp"
#include "pools/pool_memory.hpp"
#include "pools/share_ledger.hpp"
#include "support/scratch_folder.hpp"
#include "unit/pools/expect_text.hpp"

#include <rapidcheck.h>

#include <algorithm>

namespace adit::pools {
namespace {

using namespace std::chrono_literals;
using enum DialectKind;
using test::holds;
using Dialects = std::vector<DialectKind>;
using Progress = DialectSearch::Progress;
using State = OptionalRequest::State;

const auto ethash = algorithms::Algorithm("ethash");

struct Reaction {
    Failure failure;
    Progress progress = Progress::none;
};

const Reaction unknown_method{{Failure::Kind::unfit, "greeting refused", Failure::Refused::dialect}};
const Reaction silence{{Failure::Kind::silent, "no response"}};
const Reaction refused_login{{Failure::Kind::unfit, "login refused: No", Failure::Refused::login}};
const Reaction refused_wallet{
    {Failure::Kind::unfit, "login refused: Invalid login", Failure::Refused::wallet}};
const Reaction no_job{{Failure::Kind::no_work, "no work"}, Progress::logged_in};
const Reaction work_not_ready{{Failure::Kind::closed, "closed"}, Progress::told_of_no_work};

/// The dialects of one attempt that gives no job, at a pool that reacts so to one and otherwise to the rest.
Dialects attempt(DialectSearch& search, DialectKind spoken, const Reaction& to_spoken,
                 const Reaction& to_others) {
    search.restart();
    Dialects tried;
    for (bool goes_on = true; goes_on;) {
        tried.push_back(search.current());
        const auto& reaction = search.current() == spoken ? to_spoken : to_others;
        goes_on = search.try_next(reaction.failure, reaction.progress);
    }
    return tried;
}

TEST(DialectSearch, TriesEachInTurnAndGivesEveryReason) {
    DialectSearch search{Protocol::classic_first, ethash};
    EXPECT_EQ(attempt(search, classic, silence, unknown_method),
              (Dialects{eth_proxy, classic, ethereum_stratum_1, ethereum_stratum_2}));
    EXPECT_TRUE(holds(search.failure().reason,
                      "no dialect worked: eth-proxy (greeting refused); classic stratum (no response)"));
}

TEST(DialectSearch, KeepsToWhatWorkedUntilThatHasFailedThreeTimesOrIsRefused) {
    DialectSearch search{Protocol::detect, ethash};
    ASSERT_TRUE(search.try_next(unknown_method.failure));
    search.confirm();
    DialectSearch restarted{Protocol::detect, ethash, search.known()};
    for (int count = 0; count < 3; ++count) {
        EXPECT_EQ(attempt(search, classic, silence, silence), Dialects{ethereum_stratum_1});
    }
    const Dialects all{ethereum_stratum_1, ethereum_stratum_2, classic, eth_proxy};
    EXPECT_EQ(attempt(search, classic, silence, silence), all);
    EXPECT_EQ(attempt(restarted, classic, silence, unknown_method), all);
}

TEST(DialectSearch, SendsNoOtherGreetingToAPoolThatRefusesTheWalletOrHasNoWorkYet) {
    for (const auto& reaction : {refused_wallet, work_not_ready}) {
        DialectSearch search{Protocol::classic_first, ethash};
        for (int count = 0; count < 1000; ++count) {
            ASSERT_EQ(attempt(search, eth_proxy, reaction, unknown_method), Dialects{eth_proxy});
        }
        EXPECT_EQ(search.failure(), reaction.failure);
    }
}

TEST(DialectSearch, ReportsARefusedLoginAloneAndRepeatsNoRefusedGreeting) {
    for (const auto spoken : {eth_proxy, ethereum_stratum_1, ethereum_stratum_2, classic}) {
        DialectSearch search{Protocol::detect, ethash};
        EXPECT_EQ(attempt(search, spoken, refused_login, unknown_method).size(), 4U);
        EXPECT_EQ(search.failure(), refused_login.failure);
        DialectSearch restarted{Protocol::detect, ethash, search.known()};
        EXPECT_EQ(attempt(restarted, spoken, refused_login, unknown_method), Dialects{spoken});
    }
}

TEST(DialectSearch, ALoginWithoutAJobLeadsOnAndGetsTheFullTimeLast) {
    DialectSearch search{Protocol::detect, ethash};
    EXPECT_TRUE(search.has_more_to_try());
    EXPECT_EQ(attempt(search, eth_proxy, no_job, silence),
              (Dialects{eth_proxy, ethereum_stratum_1, ethereum_stratum_2, classic, eth_proxy}));
    EXPECT_FALSE(search.has_more_to_try());
    EXPECT_EQ(search.failure(), no_job.failure);
}

TEST(DialectSearchProperty, FindsTheDialectThatWorksWhateverItRemembers) {
    EXPECT_TRUE(rc::check([] {
        const auto any_dialect = rc::gen::element(eth_proxy, ethereum_stratum_1, ethereum_stratum_2, classic);
        KnownDialects known{*any_dialect, {*any_dialect, *any_dialect, *any_dialect}};
        known.refused.erase(*known.working);
        const auto spoken = *any_dialect;
        const std::array reactions{unknown_method, silence, refused_login, no_job};
        const auto& wrong = reactions.at(*rc::gen::inRange<std::size_t>(0, reactions.size()));
        DialectSearch search{Protocol::detect, ethash, known};
        bool found = false;
        for (int count = 0; count < 110 && !found; ++count) {
            found = std::ranges::count(attempt(search, spoken, wrong, wrong), spoken) > 0;
        }
        RC_ASSERT(found);
    }));
}

TEST(OptionalRequests, AHangUpInTheHandshakeCountsOnlyIfLeavingTheRequestOutGivesAJob) {
    constexpr auto method = OptionalMethod::extranonce_subscription;
    for (const bool helps : {true, false}) {
        OptionalRequests requests;
        requests.record({method}, {});
        ASSERT_TRUE(requests.suspect_unanswered());
        EXPECT_FALSE(requests.allows(method));
        requests.on_connect();
        EXPECT_FALSE(requests.suspect_unanswered());
        helps ? requests.confirm_suspicion() : requests.drop_suspicion();
        EXPECT_EQ(requests.refused().contains(method), helps);
        EXPECT_EQ(requests.allows(method), !helps);
    }
}

TEST(OptionalRequests, TwoPromptHangUpsInARowEndTheReports) {
    OptionalRequests requests;
    Time now;
    const auto allowed_after_hang_up = [&](Duration delay, bool answered = false) {
        requests.on_connect();
        requests.record({OptionalMethod::hashrate}, now += 1h);
        requests.record({OptionalMethod::hashrate, answered ? State::taken : State::sent}, now + delay);
        requests.on_hang_up(now + delay);
        return requests.allows(OptionalMethod::hashrate);
    };
    EXPECT_TRUE(allowed_after_hang_up(1s));
    EXPECT_TRUE(allowed_after_hang_up(1min));
    EXPECT_TRUE(allowed_after_hang_up(1s));
    EXPECT_TRUE(allowed_after_hang_up(1s, true));
    EXPECT_TRUE(allowed_after_hang_up(1s));
    EXPECT_FALSE(allowed_after_hang_up(1s));
}

TEST(OptionalRequests, OnlyAnUnknownMethodIsRememberedPastARestart) {
    for (const auto state : {State::refused, State::unknown_to_pool}) {
        OptionalRequests requests;
        requests.record({OptionalMethod::hashrate, state}, {});
        EXPECT_FALSE(requests.allows(OptionalMethod::hashrate));
        EXPECT_EQ(OptionalRequests{requests.refused()}.allows(OptionalMethod::hashrate),
                  state == State::refused);
    }
}

class PoolMemoryOnDisk : public testing::Test {
protected:
    PoolMemoryOnDisk() { open().save(learnt); }

    PoolMemoryFile open(const std::string& url = "stratum://me:hunter2@pool:1") const {
        return {folder, parse_pool_url(url), ethash};
    }

    std::filesystem::path file() const { return *std::filesystem::directory_iterator{folder}; }

    const test::ScratchFolder scratch;
    const std::filesystem::path folder = scratch.path() / "pools";
    const PoolMemory learnt{{classic, {eth_proxy, ethereum_stratum_2}}, {OptionalMethod::hashrate}};
};

TEST_F(PoolMemoryOnDisk, ServesThatPoolUnderAnyLoginAndNoOtherPool) {
    EXPECT_EQ(open("stratum://you@pool:1").memory(), learnt);
    EXPECT_EQ(open("stratum://me@pool:2").memory(), PoolMemory{});
    EXPECT_FALSE(holds(test::read_file(file()), "hunter2"));
}

TEST_F(PoolMemoryOnDisk, KeepsTheLastOfSeveralChanges) {
    {
        PoolMemoryFile memory = open();
        for (const auto dialect : {classic, ethereum_stratum_2, ethereum_stratum_1, eth_proxy}) {
            memory.save({{dialect}});
        }
    }
    EXPECT_EQ(open().memory(), PoolMemory{{eth_proxy}});
}

TEST_F(PoolMemoryOnDisk, IsIgnoredAndReplacedWhenDamaged) {
    const std::string whole = test::read_file(file());
    for (const auto& text : std::vector<std::string>{"", whole.substr(0, whole.size() - 1), whole + "a",
                                                     "[1]", std::string(100'000, '[')}) {
        scratch.write(file(), text);
        EXPECT_EQ(open().memory(), PoolMemory{}) << text.substr(0, 80);
        open().save(learnt);
        EXPECT_EQ(open().memory(), learnt);
    }
}

TEST_F(PoolMemoryOnDisk, CostsNothingWhereItCannotBeWritten) {
    for (const auto& unusable : {file() / "below-a-file", std::filesystem::path{}}) {
        PoolMemoryFile memory{unusable, parse_pool_url("stratum://me@pool:1"), ethash};
        EXPECT_EQ(memory.memory(), PoolMemory{});
        memory.save(learnt);
        EXPECT_EQ(memory.memory(), learnt);
    }
}

TEST(RejectRun, QuotesACauseThatThePoolNamesAndBlamesNoAlgorithm) {
    RejectRun run;
    std::optional<RejectCause> cause;
    while (!cause) {
        cause = run.record(
            {.verdict = Verdict::rejected, .cause = RejectCause::other, .reason = "Missing KYC/KYB"});
    }
    const auto text = explain_run(*cause, ethash, run.other_reason());
    EXPECT_TRUE(holds(text, "Missing KYC/KYB"));
    EXPECT_FALSE(holds(text, "--algo"));
}

}  // namespace
}  // namespace adit::pools
