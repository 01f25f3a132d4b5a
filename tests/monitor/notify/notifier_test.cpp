// Notifications and the exit for lack of pay, on a clock that jumps ahead. The posts go over real sockets.
#include "simulation/simulated_clock.hpp"
// That comes first, since the support of the other tests has a Duration of its own.

#include "e2e/fixture_rig.hpp"
#include "monitor/notify/chat_text.hpp"
#include "monitor/notify/notifier.hpp"
#include "monitor/notify/stand_in_service.hpp"
#include "monitor/unpaid_timer.hpp"
#include "unit/rig_file/rig_text.hpp"

#include <gtest/gtest.h>
#include <boost/json/parse.hpp>

#include <random>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using mining::CardState;

const std::vector<std::string> formats{"json", "ntfy", "discord", "slack", "telegram"};

/// A rig whose status a test sets by hand.
class ImaginedRig : public testing::Test {
protected:
    ImaginedRig() {
        status.groups.push_back(
            {.algorithm = "etchash",
             .pools = {{.host = "first.example", .port = 1}, {.host = "second.example", .port = 2}},
             .live_pool = 0,
             .name = "etchash"});
        set_cards(2);
    }

    void set_cards(std::size_t count) {
        status.devices.resize(count);
        for (std::size_t card = 0; card < count; ++card) {
            mend(card);
        }
    }

    void mend(std::size_t card) {
        status.devices[card] = {.label = "gpu" + std::to_string(card),
                                .name = "RX 580",
                                .state = CardState::mining,
                                .hashrate = 30e6};
    }

    void stop(std::size_t card, CardState state, const std::string& cause = "") {
        status.devices[card].state = state;
        status.devices[card].hashrate = 0;
        status.devices[card].is_stalled = true;
        if (!cause.empty()) {
            status.devices[card].trouble = {.cause = cause, .next = "Adit tries it again"};
        }
    }

    mining::GroupStatus& group() { return status.groups[0]; }

    SimulatedClock clock;
    mining::RigStatus status;
};

class Notifications : public ImaginedRig {
protected:
    StandInService& add_service(const std::string& format) {
        services.emplace_back(format, [this] { return seconds.load(); });
        reload();
        return services.back();
    }

    void reload() {
        std::string items;
        for (const StandInService& service : services) {
            items += service.item() + ",";
        }
        notifier.configure(load_rig_text("notify: [" + items + "]").notify);
    }

    /// The simulated clock stands still during the exchange.
    net::PendingPost post(net::Route route, net::HttpPost request, const net::PostHandler& handler) {
        seconds = std::chrono::duration<double>(clock.now().time_since_epoch()).count();
        const auto token = std::make_shared<bool>();
        const auto take = [&](const net::PostResult& result) {
            clock.post([handler, result, alive = std::weak_ptr(token)] {
                if (!alive.expired()) {
                    handler(result);
                }
            });
            loop.stop();
        };
        const net::PendingPost exchange = net::post_once(loop, std::move(route), std::move(request), take);
        loop.run();
        return token;
    }

    static std::vector<int> statuses(const StandInService& service) {
        std::vector<int> all;
        for (const auto& request : service.requests()) {
            all.push_back(request.status);
        }
        return all;
    }

    /// The seconds between this request and the one before it.
    static double gap_before(const StandInService& service, std::size_t request) {
        const auto requests = service.requests();
        return requests.at(request).seconds - requests.at(request - 1).seconds;
    }

    std::atomic<double> seconds = 0;
    std::list<StandInService> services;
    net::EventLoop loop;
    monitor::Notifier notifier{clock, std::bind_front(&Notifications::post, this), [this] { return status; }};
};

TEST_F(Notifications, TellOfTroubleThatLastsAndOfItsEndInEveryFormat) {
    std::ranges::for_each(formats, [this](const std::string& format) { add_service(format); });
    stop(0, CardState::starting, "it crashed");
    clock.run_for(20s);
    mend(0);
    stop(1, CardState::paused);
    clock.run_for(2min);
    EXPECT_EQ(services.front().transcript(), "") << "neither a short fault nor a pause is news";

    stop(0, CardState::too_hot, "its core is at 91 C");
    clock.run_for(5min);
    mend(0);
    clock.run_for(2min);
    for (const StandInService& service : services) {
        EXPECT_EQ(service.requests().size(), 2U);
        EXPECT_HAS(service.transcript(),
                   "Adit on shed\ngpu0 (RX 580) does not mine: its core is at 91 C. Adit tries");
        EXPECT_HAS(service.transcript(), "gpu0 is well again, at 30.00 MH/s, after 5 minutes of trouble.");
    }
    EXPECT_EQ(boost::json::parse(services.front().requests().at(0).body).at("events"),
              boost::json::parse(R"([{
        "type": "trouble", "about": "card", "name": "gpu0", "seconds_ago": 5,
        "text": "gpu0 (RX 580) does not mine: its core is at 91 C. Adit tries it again."}])"));
}

TEST_F(Notifications, TellOfPoolsButNotOfEachCardThatWaitsForOne) {
    const StandInService& service = add_service("slack");
    group().pools[0].condition.problem = "connection refused";
    group().live_pool = 1;
    clock.run_for(2min);
    EXPECT_HAS(service.transcript(),
               "backup pool second[.]example:2 in place of first[.]example:1 (connection refused)");
    group().problem = "it rejects every share";
    clock.run_for(2min);
    EXPECT_HAS(service.transcript(), "etchash earns nothing at second[.]example:2: it rejects every share.");
    group().live_pool.reset();
    stop(0, CardState::idle, "it has no job");
    clock.run_for(2min);
    EXPECT_HAS(service.transcript(), "etchash has no pool and earns nothing");

    // A backup that the owner has chosen is no trouble.
    group().problem.clear();
    group().live_pool = 1;
    group().pools[1].condition.is_preferred = true;
    mend(0);
    clock.run_for(2min);
    EXPECT_HAS(service.transcript(),
               "etchash mines at second[.]example:2 again, after 6 minutes of trouble.");
    EXPECT_LACKS(service.transcript(), "gpu0");
}

TEST_F(Notifications, TellOfASlowCardUnlessItsOwnerSlowedIt) {
    const StandInService& service = add_service("ntfy");
    clock.run_for(6min);
    status.devices[0].hashrate = status.devices[1].hashrate = 20e6;
    status.devices[1].throttle_percent = 66;
    clock.run_for(30min);
    status.devices[0].hashrate = 25e6;
    clock.run_for(5min);
    EXPECT_EQ(service.transcript(),
              "Adit on shed\ngpu0 is slow: 20.00 MH/s in place of its usual 30.00 MH/s.\n");
    mend(0);
    clock.run_for(2min);
    EXPECT_HAS(service.transcript(), "gpu0 is no longer slow");
    EXPECT_EQ(service.requests().at(0).headers.at("priority"), "high");
}

TEST_F(Notifications, TellOfCardsWhoseFaultsAreShortButMany) {
    const StandInService& service = add_service("json");
    for (int round = 0; round < 5; ++round) {
        ++status.devices[1].restarts;
        status.devices[1].last_fault = "it hung";
        stop(0, CardState::too_hot, "it is hot");
        clock.run_for(30s);
        mend(0);
        clock.run_for(45s);
    }
    EXPECT_HAS(service.transcript(), "gpu0 (RX 580) does not mine: it is hot");
    EXPECT_HAS(service.transcript(), "gpu1 (RX 580) was restarted 3 times in an hour, last because it hung.");
    EXPECT_LACKS(service.transcript(), "well again");
}

TEST_F(Notifications, TellOfEachNewBlockWithoutDelay) {
    status.shares.blocks = status.devices[0].shares.blocks = 1;
    const StandInService& service = add_service("telegram");
    ++status.shares.blocks;
    ++status.devices[1].shares.blocks;
    clock.run_for(10s);
    EXPECT_EQ(service.transcript(),
              "Adit on shed\nBLOCK FOUND by gpu1 on etchash, which makes 2 since Adit started.\n");
    status.shares.blocks = 500;
    clock.run_for(10s);
    EXPECT_EQ(count_occurrences(service.transcript(), "BLOCK"), 1 + monitor::Outbox::max_waiting_blocks);
    EXPECT_HAS(service.transcript(), "which makes 500");
}

TEST_F(Notifications, OfTwelveFlappingCardsAreFewAndEndWithTheTruth) {
    const StandInService& service = add_service("discord");
    set_cards(12);
    std::mt19937 random(1);
    for (int step = 0; step < 240; ++step) {
        const std::size_t card = random() % 12;
        status.devices[card].trouble ? mend(card) : stop(card, CardState::quarantined, std::string(500, 'x'));
        clock.run_for(10s);
    }
    EXPECT_LE(service.requests().size(), 5U + 4U);
    clock.run_for(30min);
    const std::string said = service.transcript();
    for (const mining::CardStatus& card : status.devices) {
        const std::size_t last = said.rfind(card.label + " ");
        ASSERT_NE(last, std::string::npos) << card.label;
        EXPECT_HAS(said.substr(last, 30), card.trouble ? "does not mine" : "is well again");
    }
    EXPECT_EQ(statuses(service), std::vector(service.requests().size(), 200));
}

TEST_F(Notifications, KeepWithinEveryServicesLimitsThroughADayOfEndlessNews) {
    std::list<monitor::Outbox> outboxes;
    for (const std::string& format : formats) {
        const StandInService& service = services.emplace_back(format, [this] { return seconds.load(); });
        outboxes
            .emplace_back(clock, [this](auto route, auto request,
                                        auto handler) { return post(route, request, handler); })
            .configure(0, load_rig_text("notify: " + service.item()).notify.at(0));
    }
    // The first messages have many long lines, and come as fast as Adit lets them.
    for (int step = 0; step < 10 + 720; ++step) {
        for (monitor::Outbox& outbox : outboxes) {
            for (int card = 0; card < (step < 2 ? 30 : 1); ++card) {
                outbox.add({.subject = {.name = std::to_string(card)},
                            .text = step < 2 ? std::string(400, 'x') : "news",
                            .time = clock.now()});
            }
        }
        clock.run_for(step < 10 ? 6s : 120s);
    }
    for (const StandInService& service : services) {
        const std::vector<int> all = statuses(service);
        EXPECT_EQ(all.size(), 149U);
        EXPECT_EQ(all, std::vector(all.size(), all.at(0)));
        EXPECT_EQ(all.at(0) / 100, 2);
    }
}

TEST_F(Notifications, WaitAsLongAsEachServiceAsks) {
    for (const std::string& format : formats) {
        add_service(format).limit_next(90);
    }
    stop(0, CardState::missing, "no driver sees the card");
    clock.run_for(5min);
    for (const StandInService& service : services) {
        ASSERT_EQ(service.requests().size(), 2U);
        // ntfy names no time.
        EXPECT_EQ(gap_before(service, 1), &service == &*std::next(services.begin()) ? 5 : 90);
        EXPECT_HAS(service.transcript(), "no driver sees the card");
    }
}

TEST(Replies, GiveTheWaitInAnyOfItsPlacesAndNoAbsurdOne) {
    const auto wait = [](unsigned status, const std::string& body,
                         std::map<std::string, std::string> headers = {}) {
        const net::HttpReply reply{.status = status, .body = body, .headers = std::move(headers)};
        return std::chrono::round<Duration>(monitor::judge(rig_file::NotifyFormat::json, {reply, ""}).wait);
    };
    EXPECT_EQ(wait(429, R"({"retry_after": 64.57})"), 64'570ms);
    EXPECT_EQ(wait(429, R"({"parameters": {"retry_after": 35}})"), 35s);
    EXPECT_EQ(wait(503, "<html>", {{"retry-after", "120"}}), 120s);
    EXPECT_EQ(wait(200, "", {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset-after", "7.5"}}), 7500ms);
    EXPECT_EQ(wait(200, "", {{"x-ratelimit-remaining", "4"}, {"x-ratelimit-reset-after", "7.5"}}), 0s);
    EXPECT_EQ(wait(429, R"({"retry_after": 1e300})", {{"retry-after", "inf"}}), 24h);
    EXPECT_EQ(wait(429, R"({"retry_after": -5, "parameters": []})", {{"retry-after", "nan"}}), 0s);
}

TEST_F(Notifications, OutlastAnOutageAndThenGiveTheLatestState) {
    StandInService& service = add_service("slack");
    service.set_down(true);
    stop(0, CardState::quarantined, "it hung");
    stop(1, CardState::quarantined, "it crashed");
    clock.run_for(10min);
    mend(0);
    clock.run_for(5min);
    service.set_down(false);
    service.answer_next({500, "rollup_error"});
    clock.run_for(25min);
    EXPECT_EQ(statuses(service), (std::vector{500, 200}));
    EXPECT_HAS(service.transcript(), "minutes ago: gpu1 (RX 580) does not mine: it crashed");
    EXPECT_HAS(service.transcript(),
               "minutes ago: gpu0 is well again, at 30.00 MH/s, after 10 minutes of trouble");
    EXPECT_LACKS(service.transcript(), "it hung");
}

TEST_F(Notifications, LeaveADeadWebhookAloneUntilAReload) {
    StandInService& chat = add_service("discord");
    StandInService& own = add_service("json");
    chat.answer_next({404, R"({"message": "Unknown Webhook", "code": 10015})"});
    own.answer_next({404});
    stop(0, CardState::quarantined, "it hung");
    clock.run_for(30min);
    EXPECT_EQ(statuses(chat), std::vector{404});
    EXPECT_EQ(statuses(own), (std::vector{404, 204}));
    reload();
    clock.run_for(1s);
    EXPECT_HAS(chat.transcript(), "it hung");
}

TEST_F(Notifications, FollowAReloadWithoutRepeatingThemselves) {
    const StandInService& old = add_service("slack");
    stop(1, CardState::quarantined, "it hung");
    clock.run_for(2min);
    const StandInService& added = add_service("ntfy");
    clock.run_for(2min);
    EXPECT_EQ(old.requests().size(), 1U);
    EXPECT_HAS(added.transcript(), "it hung");

    status.devices.pop_back();
    clock.run_for(10s);
    EXPECT_HAS(old.transcript(), "gpu1 is no longer part of the rig.");
    stop(0, CardState::quarantined, "it hung");
    clock.run_for(62s);
    notifier.configure({});
    clock.run_for(5min);
    EXPECT_LACKS(old.transcript(), "gpu0");
}

TEST_F(Notifications, LetNoPoolMentionLinkOrFormat) {
    std::ranges::for_each(formats, [this](const std::string& format) { add_service(format); });
    group().problem =
        "```\n@everyone <@1> <!channel> </pre><b>&amp; **a** _b_ ||c|| [d](https://evil.example/x) "
        "www.evil.example "
        "10.0.0.1 /start #tag :smile: tg:x \xe2\x80\xae\xff 12.5 MH/s";
    clock.run_for(2min);
    for (const StandInService& service : services) {
        EXPECT_HAS(service.transcript(),
                   "example:1: everyone 1 !channel pre b amp; a b c d (https: evil[.]example/x) "
                   "www[.]evil[.]example "
                   "10[.]0[.]0[.]1 start tag : smile: tg: x 12.5 MH/s.");
    }
    const auto body_of = [&](int place) { return std::next(services.begin(), place)->requests().at(0).body; };
    EXPECT_HAS(body_of(2), R"("allowed_mentions":{"parse":[]})");
    EXPECT_HAS(body_of(3), R"("mrkdwn":false)");
    EXPECT_HAS(body_of(3), R"({"type":"plain_text")");
}

TEST(ChatText, HoldsNoMarkupOrLinkWhateverGoesIn) {
    const std::vector<std::string> pieces{"a", "1", ".",  ":",    "/",    " ", "@", "`",
                                          "<", "&", "\n", "\xc3", "\xa9", "[", "("};
    std::mt19937 random(1);
    for (int round = 0; round < 3000; ++round) {
        std::string text;
        for (std::size_t count = random() % 90; count > 0; --count) {
            text += pieces[random() % (round % 2 == 0 ? 6 : pieces.size())];
        }
        const std::size_t limit = random() % 100;
        const std::string line = monitor::harmless_line(text, limit);
        ASSERT_LE(line.size(), limit);
        ASSERT_EQ(line.find_first_not_of("a1.:/ []("), std::string::npos) << line;
        for (const char* link : {".a", ":a", ":/", " /a", "](", "1.1.1"}) {
            ASSERT_EQ((" " + line).find(link), std::string::npos) << text << " gave " << line;
        }
    }
    EXPECT_EQ(monitor::harmless_name("ферма_1.lan <@`&>"), "ферма_1.lan      ");
    EXPECT_EQ(monitor::harmless_name(std::string(63, 'a') + "ф"), std::string(63, 'a'));
}

TEST(NotifyKeys, TakeTheFormatFromTheHostAndShowNothingOfTheUrl) {
    const std::map<std::string, std::string> usual{
        {"discord.com/api/webhooks/1/hunter2", "discord"},
        {"hooks.slack.com/services/hunter2", "slack"},
        {"api.telegram.org/bot1:hunter2/sendMessage?chat_id=1", "telegram"},
        {"me:hunter2@ntfy.sh/hunter2", "ntfy"},
        {"hunter2.notdiscord.com", "json"}};
    for (const auto& [url, format] : usual) {
        const std::string shown = describe(load_rig_text("notify: ['https://" + url + "']"));
        EXPECT_HAS(shown, "format: " + format + "\n    delay: 1m");
        EXPECT_LACKS(shown, "hunter2");
    }
    const std::map<std::string, std::string> mistakes{
        {"{format: slack}", "needs a url"},
        {"'hunter2.example/x'", "begins with https://"},
        {"'https://a:hunter2/x'", "the URL's port"},
        {"'http://discord.com/hunter2'", "write https://"},
        {"'https://ntfy.sh'", "ends with your topic"},
        {"'https://api.telegram.org/bothunter2'", "sendMessage?chat_id="},
        {"{url: 'https://me:hunter2@a/x', token: hunter2}", "not both"},
        {"{'https://a/hunter2'}", "unknown key"}};
    for (const auto& [item, message] : mistakes) {
        EXPECT_HAS(mistake_in("notify: [" + item + "]"), message);
        EXPECT_LACKS(mistake_in("notify: [" + item + "]"), "hunter2");
    }
}

class UnpaidExit : public ImaginedRig {
protected:
    UnpaidExit() { timer.set_limit(10min); }

    void lose_pool() {
        group().live_pool.reset();
        stop(0, CardState::idle);
        stop(1, CardState::idle);
    }

    void regain_pool() {
        group().live_pool = 0;
        set_cards(2);
    }

    std::string reason;
    monitor::UnpaidTimer timer{clock, [this] { return status; },
                               [this](const std::string& text) { reason += text; }};
};

TEST_F(UnpaidExit, ComesOnceAtTheLimitAndNamesTheCause) {
    group().problem = "it rejects every share";
    clock.run_for(9min);
    ++status.shares.accepted;
    clock.run_for(10min);
    EXPECT_FALSE(timer.has_run_out());
    clock.run_for(5min);
    EXPECT_EQ(reason, "the rig has earned nothing for 10 minutes: etchash: it rejects every share");
}

TEST_F(UnpaidExit, SparesASoloRigWithNoShareAndShortOutages) {
    for (int outage = 0; outage < 4; ++outage) {
        lose_pool();
        clock.run_for(6min);
        regain_pool();
        stop(1, CardState::quarantined, "it hung");
        clock.run_for(15min);
    }
    EXPECT_EQ(reason, "");
    stop(0, CardState::too_hot, "it is hot");
    clock.run_for(10min);
    EXPECT_HAS(reason, "no card mines (gpu0: it is hot)");
}

TEST_F(UnpaidExit, IsNotPutOffByMomentsOfHashing) {
    for (int round = 0; round < 12; ++round) {
        lose_pool();
        clock.run_for(1min);
        regain_pool();
        clock.run_for(5s);
    }
    EXPECT_HAS(reason, "etchash has no pool");
}

TEST_F(UnpaidExit, StandsStillDuringADagBuildAPauseAndTheSchedule) {
    stop(0, CardState::building);
    stop(1, CardState::quarantined, "it hung");
    clock.run_for(15min);
    lose_pool();
    clock.run_for(9min);
    status.pause = mining::PauseCause::schedule;
    clock.run_for(15min);
    status.pause = mining::PauseCause::none;
    stop(0, CardState::paused);
    stop(1, CardState::paused);
    clock.run_for(15min);
    EXPECT_EQ(reason, "");
    lose_pool();
    clock.run_for(1min);
    EXPECT_TRUE(timer.has_run_out());
}

TEST_F(UnpaidExit, FollowsAReload) {
    lose_pool();
    clock.run_for(9min);
    timer.set_limit({});
    clock.run_for(20min);
    timer.set_limit(10min);
    clock.run_for(6min);
    EXPECT_EQ(reason, "");
    timer.set_limit(5min);
    clock.run_for(1s);
    EXPECT_TRUE(timer.has_run_out());
}

}  // namespace
}  // namespace adit::test
