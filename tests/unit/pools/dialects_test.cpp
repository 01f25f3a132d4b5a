// What each dialect says and understands.
#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "pools/dialects/request_table.hpp"
#include "unit/pools/dialogue.hpp"
#include "unit/pools/expect_text.hpp"

namespace adit::pools {
namespace {

using namespace std::chrono_literals;
using enum DialectKind;
using test::holds;
using Lines = std::vector<std::string>;

algorithms::Work example_work(std::uint64_t height = 0, algorithms::Extranonce extranonce = {}) {
    return {.header = *parse_hash(header_hex),
            .epoch = {.number = epoch_of_seed_hex, .seed_count = epoch_of_seed_hex},
            .height = height,
            .target = *parse_hash(target_hex),
            .extranonce = extranonce};
}

constexpr algorithms::Extranonce example_extranonce{0xa2eea00000000000, 24};
constexpr std::uint64_t example_nonce = 0xa2eea0cfae7df760;

TEST(EthereumStratum1, FollowsTheExampleInItsSpecification) {
    Dialogue pool{ethereum_stratum_1,
                  {.algorithm = algorithms::Algorithm("ethash"),
                   .url = parse_pool_url("stratum2+tcp://test:password@pool:1")}};
    EXPECT_EQ(pool.sent(),
              Lines{"{'id':1,'method':'mining.subscribe','params':['$agent','EthereumStratum/1.0.0']}"});
    pool.receive(login_lines(ethereum_stratum_1)[0]);
    EXPECT_EQ(pool.sent(), (Lines{"{'id':2,'method':'mining.extranonce.subscribe','params':[]}",
                                  "{'id':3,'method':'mining.authorize','params':['test','password']}"}));
    pool.receive("{'id':3,'result':true,'error':null}");
    pool.receive("{'id':null,'method':'mining.set_difficulty','params':[1.0]}");
    pool.receive("{'id':null,'method':'mining.notify','params':['bf0488aa','$seed','$header',true]}");
    EXPECT_EQ(pool.events(),
              (std::vector<Event>{LoggedIn{}, Job{"bf0488aa", example_work(0, example_extranonce)}}));

    pool.submit(example_nonce);
    EXPECT_EQ(pool.sent(),
              Lines{"{'id':4,'method':'mining.submit','params':['test','bf0488aa','cfae7df760']}"});
    pool.wait(25ms);
    pool.receive("{'id':4,'result':true,'error':null}");
    EXPECT_EQ(pool.take<ShareAnswer>(), (std::vector{ShareAnswer{.ticket = 1, .latency = 25ms}}));
    pool.wait(1min);
    EXPECT_FALSE(pool.failed()) << "mining.extranonce.subscribe needs no answer";
}

TEST(EthereumStratum1, TheExampleShareHasTheDifficultyThatTheSpecificationGives) {
    const auto work = Dialogue::mining(ethereum_stratum_1).job().work;
    std::vector<Hash512> cache(algorithms::light_cache_items(work.epoch));
    ASSERT_TRUE(algorithms::build_light_cache(cache, algorithms::seed_of(work.epoch)));
    const algorithms::LightDataset dataset{cache, algorithms::dataset_pages(work.epoch), work.epoch.parents};
    const auto hash = algorithms::Algorithm("ethash").hash_function().hash(
        dataset, {work.header, work.height, example_nonce});
    EXPECT_TRUE(algorithms::meets(hash.final_hash, work.target));
    EXPECT_NEAR(algorithms::hashes_per_share(hash.final_hash) / algorithms::hashes_per_share(work.target),
                1.863, 0.001);
}

TEST(EthereumStratum1, NewTermsHoldFromTheNextJobAndAShareKeepsItsJobsExtranonce) {
    auto pool = Dialogue::mining(ethereum_stratum_1);
    const auto first = pool.job();
    pool.receive("{'method':'mining.set_difficulty','params':[0.5]}");
    pool.receive("{'method':'mining.set_extranonce','params':['af4c']}");
    EXPECT_TRUE(pool.events().empty());
    pool.receive("{'method':'mining.notify','params':['j2','0x$seed','0x$header',false]}");
    EXPECT_FALSE(pool.job().clean);
    EXPECT_EQ(to_hex(pool.job().work.target), "00000001fffe" + std::string(52, '0'));

    pool.submit(example_nonce, first);
    pool.submit(0xaf4c000000000001);
    const auto lines = pool.sent();
    EXPECT_TRUE(holds(lines.at(0), "['wallet.rig','j1','cfae7df760']"));
    EXPECT_TRUE(holds(lines.at(1), "['wallet.rig','j2','000000000001']"));
}

TEST(EthereumStratum1, TakesAnExtranonceOfAnyLengthFromEitherMessage) {
    const std::string nonce = "0123456789abcdef";
    for (std::size_t digits = 0; digits <= 14; ++digits) {
        for (const bool in_reply : {true, false}) {
            const auto quoted = "'" + nonce.substr(0, digits) + "'";
            Dialogue pool{ethereum_stratum_1};
            pool.receive("{'id':1,'result':[null," + (in_reply ? quoted : "'ff'") + "]}");
            pool.receive("{'id':3,'result':true}");
            if (!in_reply) {
                pool.receive("{'method':'mining.set_extranonce','params':[" + quoted + "]}");
            }
            pool.receive(job_line(ethereum_stratum_1));
            const auto extranonce = pool.job().work.extranonce;
            EXPECT_EQ(extranonce.bits, 4 * digits);
            EXPECT_EQ(nonce_to_hex(extranonce.value),
                      nonce.substr(0, digits) + std::string(16 - digits, '0'));
            pool.submit(0x0123456789abcdef);
            EXPECT_TRUE(holds(pool.sent().back(), "'j1','" + nonce.substr(digits) + "']"));
        }
    }
}

TEST(EthereumStratum1, AJobThatOvertakesTheHandshakeWaitsForIt) {
    Dialogue pool{ethereum_stratum_1};
    pool.receive(job_line(ethereum_stratum_1));
    EXPECT_TRUE(pool.events().empty());
    for (const auto& line : login_lines(ethereum_stratum_1)) {
        pool.receive(line);
    }
    EXPECT_EQ(pool.events(),
              (std::vector<Event>{LoggedIn{}, Job{"j1", example_work(0, example_extranonce)}}));
}

TEST(EthereumStratum1, TakesATargetInPlaceOfADifficulty) {
    auto pool = Dialogue::mining(ethereum_stratum_1);
    pool.receive("{'method':'mining.set_target','params':['0x0abc']}");
    pool.receive(job_line(ethereum_stratum_1));
    EXPECT_EQ(to_hex(pool.job().work.target), std::string(61, '0') + "abc");
}

TEST(Classic, LogsInAndSubmitsTheWholeSolution) {
    Dialogue pool{classic,
                  {.algorithm = algorithms::Algorithm("ethash"),
                   .url = parse_pool_url("stratum+tcp://wallet.rig:x@pool:1/me%40mail")}};
    pool.receive("{'id':1,'result':[[['mining.notify','s']],'08000002',4]}");
    pool.receive("{'id':2,'result':true}");
    pool.receive("{'method':'mining.set_difficulty','params':[8]}");
    pool.receive(job_line(classic));
    EXPECT_EQ(pool.events(), (std::vector<Event>{LoggedIn{}, Job{"j1", example_work()}}));
    pool.submit(1);
    EXPECT_EQ(
        pool.sent(),
        (Lines{"{'id':1,'method':'mining.subscribe','params':[],'jsonrpc':'2.0'}",
               "{'id':2,'method':'mining.authorize','params':['wallet.rig/me@mail','x'],'jsonrpc':'2.0'}",
               "{'id':3,'method':'mining.submit','params':['wallet','j1','0x0000000000000001','0x$header',"
               "'0x$mix'],'worker':'rig','jsonrpc':'2.0'}"}));
}

TEST(Classic, TakesAnExtranonceFromEitherMessage) {
    Dialogue pool{classic};
    pool.receive("{'id':1,'result':[null,'a2eea0']}");
    pool.receive("{'id':2,'result':true}");
    pool.receive(job_line(classic));
    EXPECT_EQ(pool.job().work.extranonce, example_extranonce);
    pool.receive("{'method':'mining.set_extranonce','params':['01020304']}");
    pool.receive(job_line(classic));
    EXPECT_EQ(pool.job().work.extranonce, (algorithms::Extranonce{0x0102030400000000, 32}));
}

TEST(Classic, PadsAShortTargetAndTakesTheZeroSeed) {
    auto pool = Dialogue::mining(classic);
    pool.receive("{'method':'mining.notify','params':['j2','$other','" + std::string(64, '0') +
                 "','0xffff0']}");
    EXPECT_EQ(pool.job().work.epoch.number, 0U);
    EXPECT_EQ(to_hex(pool.job().work.target), std::string(59, '0') + "ffff0");
}

TEST(Classic, UsesASetTargetOnlyForAJobWithoutOne) {
    auto pool = Dialogue::mining(classic);
    pool.receive("{'method':'mining.set_target','params':['ff']}");
    pool.receive(job_line(classic));
    EXPECT_EQ(to_hex(pool.job().work.target), target_hex);
    pool.receive("{'method':'mining.notify','params':['j2','$header','$seed','',true]}");
    EXPECT_EQ(to_hex(pool.job().work.target), std::string(62, '0') + "ff");
}

TEST(EthProxy, LogsInAsksForWorkAndReports) {
    Dialogue pool{eth_proxy,
                  {.algorithm = algorithms::Algorithm("ethash"),
                   .url = parse_pool_url("stratum1+tcp://wallet.rig@pool:1")}};
    pool.receive("{'id':1,'result':true}");
    pool.receive(job_line(eth_proxy));
    EXPECT_EQ(pool.events(),
              (std::vector<Event>{LoggedIn{true}, Job{header_hex, example_work(1'500'000), false}}));
    pool.submit(1);
    pool.report_hashrate(0x500000);
    const std::string end = "'worker':'rig','jsonrpc':'2.0'}";
    EXPECT_EQ(
        pool.sent(),
        (Lines{
            "{'id':1,'method':'eth_submitLogin','params':['wallet']," + end,
            "{'id':2,'method':'eth_getWork','params':[],'jsonrpc':'2.0'}",
            "{'id':3,'method':'eth_submitWork','params':['0x0000000000000001','0x$header','0x$mix']," + end,
            "{'id':4,'method':'eth_submitHashrate','params':['0x00000000000000000000000000500000',"
            "'0x$client']," +
                end}));
}

TEST(EthProxy, APushedJobMayHaveAnyIdEvenThatOfAShare) {
    auto pool = Dialogue::mining(eth_proxy);
    const auto share_id = pool.submit(1);
    char digit = '1';
    for (const auto& id : Lines{"'id':0,", "'id':null,", "", "'id':" + share_id + ","}) {
        pool.receive("{" + id + "'result':['" + std::string(64, digit++) + "','$seed','$target']}");
        EXPECT_EQ(pool.take<Job>().size(), 1U) << id;
    }
    EXPECT_TRUE(pool.events().empty());
    pool.receive("{'id':" + share_id + ",'result':true}");
    EXPECT_EQ(pool.take<ShareAnswer>().size(), 1U);
}

TEST(EthProxy, PollsUntilThePoolPushesAndThenOnlyToKeepAlive) {
    auto pool = Dialogue::mining(eth_proxy);
    pool.wait(2s);
    EXPECT_TRUE(holds(pool.sent().at(0), "{'id':3,'method':'eth_getWork'"));
    pool.receive("{'id':3,'result':['$header','$seed','$target']}");
    EXPECT_TRUE(pool.events().empty()) << "the same work is no new job";
    pool.receive("{'id':0,'result':['$other','$seed','$target']}");
    pool.wait(29s);
    EXPECT_EQ(pool.sent(), Lines{});
    pool.wait(1s);
    EXPECT_EQ(pool.sent().size(), 1U);
    pool.wait(10s);
    EXPECT_EQ(pool.take<Failure>().at(0).kind, Failure::Kind::silent);
}

TEST(EthProxy, AJobThatIsPushedAgainIsPassedOn) {
    auto pool = Dialogue::mining(eth_proxy);
    pool.receive("{'id':0,'result':['$header','$seed','$target']}");
    pool.receive("{'id':0,'result':['$header','$seed','$target']}");
    EXPECT_EQ(pool.take<Job>().size(), 2U);
}

TEST(EthProxy, WhileDetectedWaitsLongOnlyForAPoolThatSaysItHasNoWork) {
    auto settings = test_settings();
    settings.detecting = true;
    for (const bool says_so : {true, false}) {
        Dialogue pool{eth_proxy, settings};
        pool.receive("{'id':1,'result':true}");
        pool.receive(says_so ? "{'id':2,'error':{'code':0,'message':'Work not ready'}}" : job_line(classic));
        for (int second = 0; second < 10; ++second) {
            pool.wait(1s);
            pool.receive("{'id':0}");
        }
        EXPECT_EQ(pool.take<NoWorkYet>().size(), says_so ? 1U : 0U);
        EXPECT_EQ(pool.failed(), !says_so);
        EXPECT_TRUE(pool.take<Job>().empty());
    }
}

TEST(EthProxy, APoolThatOnlyPushesIsNotTakenForDead) {
    Dialogue pool{eth_proxy};
    pool.receive("{'id':1,'result':true}");
    pool.receive("{'id':0,'result':['$header','$seed','$target']}");
    pool.wait(2min);
    EXPECT_FALSE(pool.failed());
}

TEST(Getwork, PollsAndPairsRepliesByOrderWhateverTheirIds) {
    auto pool = Dialogue::mining(getwork);
    EXPECT_EQ(pool.job().work, example_work(1'500'000));
    pool.wait(500ms);
    pool.submit(1);
    pool.report_hashrate(0x500000);
    EXPECT_EQ(
        pool.sent(),
        (Lines{"{'id':2,'method':'eth_getWork','params':[],'jsonrpc':'2.0'}",
               "{'id':3,'method':'eth_submitWork','params':['0x0000000000000001','0x$header','0x$mix'],"
               "'jsonrpc':'2.0'}",
               "{'id':4,'method':'eth_submitHashrate','params':['0x500000','0x$client'],'jsonrpc':'2.0'}"}));
    pool.receive("{'id':0,'result':['$header','$seed','$target']}");
    EXPECT_TRUE(pool.events().empty());
    pool.receive("{'id':0,'result':false}");
    EXPECT_EQ(pool.take<ShareAnswer>().at(0).verdict, Verdict::rejected);
}

TEST(Getwork, AsksForWorkAtOnceAfterABlock) {
    auto pool = Dialogue::mining(getwork);
    EXPECT_EQ(pool.answer_to("{'id':$id,'result':true}").verdict, Verdict::accepted);
    pool.wait(0s);
    EXPECT_TRUE(holds(pool.sent().back(), "eth_getWork"));
}

TEST(Getwork, ANodeWithoutWorkIsAFailure) {
    Dialogue pool{getwork};
    pool.receive("{'id':1,'error':{'code':-32000,'message':'no mining work available yet'}}");
    EXPECT_TRUE(pool.failed());
    EXPECT_TRUE(holds(pool.complaints(), "no mining work available yet"));
}

TEST(EthereumStratum2, SaysWhatItsSpecificationShows) {
    Dialogue pool{ethereum_stratum_2};
    for (const auto& line : login_lines(ethereum_stratum_2)) {
        pool.receive(line);
    }
    pool.receive(job_line(ethereum_stratum_2));
    EXPECT_EQ(pool.job(), (Job{"j1", example_work(1'500'000, example_extranonce)}));
    pool.submit(example_nonce);
    pool.report_hashrate(0x500000);
    pool.receive("{'id':4}");
    pool.wait(10s);
    const std::string hello =
        "{'agent':'$agent','host':'pool.example','port':'4d2','proto':'EthereumStratum/2.0.0'}";
    EXPECT_EQ(pool.sent(), (Lines{"{'id':1,'method':'mining.hello','params':" + hello + "}",
                                  "{'id':2,'method':'mining.subscribe'}",
                                  "{'id':3,'method':'mining.authorize','params':['wallet.rig','secret']}",
                                  "{'id':4,'method':'mining.submit','params':['j1','cfae7df760','w-1']}",
                                  "{'id':5,'method':'mining.hashrate','params':['500000','w-1']}",
                                  "{'id':6,'method':'mining.noop'}"}));
    EXPECT_EQ(pool.take<ShareAnswer>().at(0).verdict, Verdict::accepted);
}

TEST(EthereumStratum2, ASetChangesOnlyWhatItNames) {
    auto pool = Dialogue::mining(ethereum_stratum_2);
    pool.receive("{'method':'mining.set','params':{'target':'112e0be','extranonce':'1ac'}}");
    pool.receive("{'method':'mining.notify','params':['j2','1','$other','0']}");
    EXPECT_FALSE(pool.job().clean);
    EXPECT_EQ(pool.job().work.epoch.number, epoch_of_seed_hex);
    EXPECT_EQ(pool.job().work.extranonce, (algorithms::Extranonce{0x1ac0000000000000, 12}));
    pool.receive("{'method':'mining.set','params':{'extranonce':''}}");
    pool.receive(job_line(ethereum_stratum_2));
    EXPECT_EQ(pool.job().work.extranonce, algorithms::Extranonce{});
    EXPECT_EQ(to_hex(pool.job().work.target), std::string(57, '0') + "112e0be");
}

TEST(EthereumStratum2, EtchashEpochsMayBeCountedEitherWay) {
    auto settings = test_settings();
    settings.algorithm = algorithms::Algorithm("etchash");
    // Block 20,030,000 is in epoch 333 (0x14d), whose seed is number 666 (0x29a).
    for (const auto& [epoch, height] :
         {std::pair{"14d", "131a230"}, {"29a", "131a230"}, {"29b", "131a230"}, {"14d", "0"}}) {
        auto pool = Dialogue::mining(ethereum_stratum_2, settings);
        pool.receive(std::string{"{'method':'mining.set','params':{'algo':'etchash','epoch':'"} + epoch +
                     "'}}");
        pool.receive(std::string{"{'method':'mining.notify','params':['j2','"} + height + "','$other','1']}");
        EXPECT_EQ(pool.job().work.epoch, (algorithms::Epoch{.number = 333, .seed_count = 666})) << epoch;
    }
}

TEST(EthereumStratum2, LeavesAnEpochThatTheHeightHasLeft) {
    auto pool = Dialogue::mining(ethereum_stratum_2);
    pool.receive("{'method':'mining.notify','params':['j2','175890','$other','1']}");
    EXPECT_EQ(pool.job().work.epoch.number, 51U) << "it begins at block 1,530,000";

    auto settings = test_settings();
    settings.algorithm = algorithms::Algorithm("etchash");
    for (const std::string epoch : {"14d", "29a", "29b"}) {
        auto etchash = Dialogue::mining(ethereum_stratum_2, settings);
        etchash.receive("{'method':'mining.set','params':{'epoch':'" + epoch + "'}}");
        etchash.receive("{'method':'mining.notify','params':['j2','131c940','$other','1']}");
        EXPECT_EQ(etchash.job().work.epoch, (algorithms::Epoch{.number = 334, .seed_count = 668})) << epoch;
    }
}

TEST(EthereumStratum2, ErrorCodesHaveClasses) {
    auto pool = Dialogue::mining(ethereum_stratum_2);
    const auto answer = [&pool](const std::string& code) {
        return pool.answer_to("{'id':$id,'error':{'code':" + code + ",'message':'Hm'}}");
    };
    EXPECT_EQ(answer("202").verdict, Verdict::stale);
    EXPECT_EQ(answer("215").verdict, Verdict::accepted);
    EXPECT_EQ(answer("301").cause, RejectCause::login);
    EXPECT_EQ(answer("406").verdict, Verdict::rejected);
    EXPECT_FALSE(pool.failed());
    EXPECT_EQ(answer("503").verdict, Verdict::rejected);
    EXPECT_EQ(pool.take<Failure>().at(0).kind, Failure::Kind::unfit);
}

TEST(EthereumStratum2, ResumesOnlyIfThePoolReturnsTheSameSession) {
    auto settings = test_settings();
    settings.resumption = Dialogue::mining(ethereum_stratum_2).dialect().resumption();
    for (const bool same : {true, false}) {
        Dialogue pool{ethereum_stratum_2, settings};
        pool.receive(login_lines(ethereum_stratum_2)[0]);
        EXPECT_EQ(pool.sent().back(), "{'id':2,'method':'mining.subscribe','params':'s-1'}");
        pool.receive(same ? "{'id':2,'result':'s-1'}" : "{'id':2,'result':'s-2'}");
        pool.receive("{'id':3,'result':'w-1'}");
        EXPECT_EQ(pool.take<LoggedIn>(), std::vector{LoggedIn{same}});
        EXPECT_EQ(pool.take<Job>().size(), same ? 1U : 0U);
        pool.receive(job_line(ethereum_stratum_2));
        EXPECT_EQ(pool.job().work.extranonce, same ? example_extranonce : algorithms::Extranonce{});
    }
}

TEST(EthereumStratum2, ByeAndReconnectEndTheSession) {
    auto moved = Dialogue::mining(ethereum_stratum_2);
    moved.receive(
        "{'method':'mining.reconnect','params':{'host':'Other.example','port':'d80','resume':'1'}}");
    EXPECT_EQ(moved.take<Redirect>(), (std::vector{Redirect{"other.example", 3456, 0s, true}}));
    EXPECT_TRUE(moved.dialect().resumption());

    auto left = Dialogue::mining(ethereum_stratum_2);
    left.receive("{'method':'mining.bye'}");
    EXPECT_TRUE(left.failed());
    EXPECT_FALSE(left.dialect().resumption());
}

TEST(EthereumStratum2, RefusesGzipAndAnotherAlgorithm) {
    Dialogue zipped{ethereum_stratum_2};
    zipped.receive("{'id':1,'result':{'proto':'EthereumStratum/2.0.0','encoding':'gzip'}}");
    EXPECT_TRUE(zipped.failed());
    EXPECT_TRUE(holds(zipped.complaints(), "gzip"));

    auto other = Dialogue::mining(ethereum_stratum_2);
    other.receive("{'method':'mining.set','params':{'algo':'etchash'}}");
    EXPECT_TRUE(other.failed());
    EXPECT_TRUE(holds(other.complaints(), "etchash: check --algo"));
}

TEST(Schemes, ChooseAmongTheDialectsOfTheAlgorithmsRow) {
    const algorithms::Algorithm ethash("ethash");
    EXPECT_EQ(dialects_of(Protocol::detect, ethash),
              (std::vector{eth_proxy, ethereum_stratum_1, ethereum_stratum_2, classic}));
    EXPECT_EQ(dialects_of(Protocol::eth_proxy, ethash), std::vector{eth_proxy});
    EXPECT_EQ(dialects_of(Protocol::ethereum_stratum_1, ethash), std::vector{ethereum_stratum_1});
    EXPECT_EQ(dialects_of(Protocol::ethereum_stratum_2, ethash), std::vector{ethereum_stratum_2});

    algorithms::Row row = algorithms::Algorithm("kawpow").row();
    row.name = "made-up";
    const algorithms::Algorithm made_up(row);
    EXPECT_EQ(dialects_of(Protocol::ethereum_stratum_2, made_up), std::vector{kawpow});
    EXPECT_EQ(dialects_of(Protocol::eth_proxy, made_up), (std::vector{eth_proxy, kawpow}));
    EXPECT_EQ(dialects_of(Protocol::getwork, made_up), std::vector{getwork});
}

TEST(Getwork, PostsToThePathWithAnyLoginAndNeverRepeatsAShare) {
    const auto posts = getwork_posts(parse_pool_url("https://Aladdin:open%20sesame@[::1]:8545/a%40b"));
    EXPECT_EQ(posts.path, "/a%40b");
    EXPECT_EQ(posts.headers.at("Content-Type"), "application/json");
    EXPECT_EQ(posts.headers.at("Authorization"), "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
    EXPECT_TRUE(posts.may_repeat(R"({"method":"eth_getWork"})"));
    EXPECT_FALSE(posts.may_repeat(R"({"method":"eth_submitWork"})"));

    const auto plain = getwork_posts(parse_pool_url("http://wallet@node"));
    EXPECT_EQ(plain.path, "/");
    EXPECT_FALSE(plain.headers.contains("Authorization"));
}

TEST(KawPow, ServesEveryStratumSchemeAfterAnyEthProxyThatItAsksFor) {
    EXPECT_EQ(dialects_of(Protocol::eth_proxy, algorithms::Algorithm("kawpow")),
              (std::vector{eth_proxy, kawpow}));
    using enum Protocol;
    for (const auto protocol : {detect, classic_first, Protocol::ethereum_stratum_1}) {
        EXPECT_EQ(dialects_of(protocol, algorithms::Algorithm("kawpow")), std::vector{kawpow});
    }
}

TEST(KawPow, SubmitsTheWholeNonceWithItsExtranonce) {
    Dialogue pool{kawpow};
    pool.receive("{'id':1,'result':[null,'a2eea0'],'error':null}");
    pool.receive("{'id':2,'result':false,'error':[20,'Not supported.',null]}");
    pool.receive("{'id':3,'result':true,'error':null}");
    pool.receive("{'id':null,'method':'mining.set_target','params':['00ff']}");
    pool.receive(job_line(kawpow));
    auto work = example_work(375'000, example_extranonce);
    work.epoch.parents = 512;
    EXPECT_EQ(pool.events(), (std::vector<Event>{LoggedIn{}, Job{"j1", work}}));
    pool.submit(example_nonce);
    const auto lines = pool.sent();
    EXPECT_TRUE(holds(lines.at(0), "'mining.subscribe','params':['$agent']"));
    EXPECT_TRUE(holds(lines.at(1), "'mining.extranonce.subscribe'"));
    EXPECT_TRUE(holds(lines.at(2), "'mining.authorize','params':['wallet.rig','secret']"));
    EXPECT_TRUE(holds(lines.at(3), "['wallet.rig','j1','0xa2eea0cfae7df760','0x$header','0x$mix']"));
}

TEST(KawPow, TheEpochComesFromTheHeightWhateverTheSeed) {
    auto pool = Dialogue::mining(kawpow);
    pool.receive("{'method':'mining.set_extranonce','params':['01020304']}");
    pool.receive("{'method':'mining.notify','params':['j2','$header','$other','$target',false,4700001]}");
    EXPECT_EQ(pool.job().work.epoch.number, 626U);
    EXPECT_EQ(pool.job().work.height, 4'700'001U);
    EXPECT_EQ(pool.job().work.extranonce.bits, 32U);

    auto settings = test_settings();
    settings.algorithm = algorithms::Algorithm("kawpow");
    EXPECT_EQ(Dialogue::mining(getwork, settings).job().work.epoch.number, 1'500'000U / 7'500);
}

TEST(NetworkTarget, ComesFromKawPowsBitsANodesJobOrIronFishsHeader) {
    const auto of_bits = [](const std::string& bits) {
        auto pool = Dialogue::mining(kawpow);
        pool.receive("{'method':'mining.notify','params':['j2','$other','','$target',true,9," + bits + "]}");
        return pool.take<Job>().at(0).network_target;
    };
    EXPECT_EQ(of_bits("'1d00ffff'"), parse_hash(target_hex));
    for (const std::string bits :
         {"null", "'1b00'", "'1d000000'", "'2100ffff'", "'0200ffff'", "'1d00fffg'"}) {
        EXPECT_FALSE(of_bits(bits)) << bits;
    }
    EXPECT_EQ(Dialogue::mining(getwork).job().network_target, parse_hash(target_hex));
    EXPECT_FALSE(Dialogue::mining(eth_proxy).job().network_target);

    auto pool = Dialogue::mining(iron_fish);
    auto line = job_line(iron_fish, header_hex);
    pool.receive(line.replace(line.find(header_hex) + 2 * 132, target_hex.size(), target_hex));
    EXPECT_EQ(pool.job().network_target, parse_hash(target_hex));
}

TEST(Replies, ErrorsComeInEveryShape) {
    using enum RejectCause;
    const std::vector<std::tuple<std::string, RejectCause, std::string>> cases{
        {"'result':false", invalid, "no reason given"},
        {"'error':'Low difficulty share'", invalid, "Low difficulty share"},
        {"'result':false,'error':[-1,'Job not found',null]", stale, "Job not found"},
        {"'result':null,'error':{'code':22,'message':'Duplicate share'}", duplicate, "Duplicate share"},
        {"'error':{'code':25,'message':'Not subscribed'}", login, "Not subscribed"},
        {"'error':[21]", stale, "error 21"},
        {"'error':['\\u0017','Invalid share']", invalid, "Invalid share"},
        {"'error':[20,'Share rejected.']", invalid, "Share rejected."},
        {"'error':[23,'Share is for an old job']", stale, "Share is for an old job"},
        {"'error':[23,'Missing KYC/KYB']", other, "Missing KYC/KYB"},
        {"'error':'Invalid wallet address'", other, "Invalid wallet address"},
        {"'error':'Closed for maintenance'", other, "Closed for maintenance"},
    };
    auto pool = Dialogue::mining(classic);
    for (const auto& [members, cause, reason] : cases) {
        const auto answer = pool.answer_to("{'id':$id," + members + "}");
        EXPECT_EQ(answer.verdict, cause == stale ? Verdict::stale : Verdict::rejected) << members;
        EXPECT_EQ(answer.cause, cause) << members;
        EXPECT_EQ(answer.reason, reason);
    }
    for (const std::string members : {"'result':true,'error':false", "'result':{'status':'OK'},'error':[]"}) {
        EXPECT_EQ(pool.answer_to("{'id':$id," + members + "}").verdict, Verdict::accepted) << members;
    }
}

TEST(Replies, FindTheirRequestsInAnyOrderAndUnderStrayIds) {
    auto pool = Dialogue::mining(eth_proxy);
    pool.submit(1);
    pool.submit(2);
    pool.submit(3);
    pool.receive("{'id':'" + pool.submit(4) + "','result':true}");
    pool.receive("{'id':999,'error':'Invalid share'}");
    pool.receive("{'id':0,'result':true}");
    pool.receive("{'id':12345,'result':true}");
    std::vector<std::uint64_t> tickets;
    for (const auto& answer : pool.take<ShareAnswer>()) {
        tickets.push_back(answer.ticket);
    }
    EXPECT_EQ(tickets, (std::vector<std::uint64_t>{4, 1, 2}));
}

TEST(Replies, ALoginMayBeRefusedUnderAStrayId) {
    Dialogue pool{ethereum_stratum_1};
    pool.receive(login_lines(ethereum_stratum_1)[0]);
    pool.receive("{'id':999,'result':false,'error':'Invalid address'}");
    EXPECT_EQ(pool.complaints(), "login refused: Invalid address\n");
}

TEST(Replies, IdsStayInSixteenBitsAndNeverRepeatWhileAwaited) {
    RequestTable table;
    const auto kept = table.add({});
    Message reply;
    for (int count = 0; count < 70'000; ++count) {
        const auto id = table.add({});
        ASSERT_TRUE(id != kept && id != 0 && id != 999);
        reply.id = id;
        ASSERT_EQ(table.take_answered(reply).value().id, id);
    }
}

TEST(Replies, ARefusedHashrateIsOnlyNoted) {
    auto pool = Dialogue::mining(ethereum_stratum_1);
    pool.report_hashrate(1);
    pool.receive("{'id':4,'error':['-3','Method not found']}");
    EXPECT_EQ(pool.optional_requests().back(),
              (OptionalRequest{.state = OptionalRequest::State::unknown_to_pool}));
    pool.report_hashrate(1);
    pool.receive("{'id':5,'error':[20,'Too often']}");
    EXPECT_EQ(pool.optional_requests().back(), (OptionalRequest{.state = OptionalRequest::State::refused}));
    EXPECT_TRUE(pool.events().empty());
}

TEST(Replies, ARefusalSaysWhetherItIsOfTheDialectOrOfTheLogin) {
    using enum Failure::Refused;
    for (const auto& [error, refused, reason] :
         std::vector<std::tuple<std::string, Failure::Refused, std::string>>{
             {"{'code':-3,'message':'Method not found'}", dialect, "greeting refused: Method not found"},
             {"[20,'Unsupported request']", dialect, "greeting refused: Unsupported request"},
             {"'Unknown user'", login, "login refused: Unknown user"},
             {"['\\ufffd','Invalid login']", wallet, "login refused: Invalid login"}}) {
        Dialogue pool{eth_proxy};
        pool.receive("{'id':1,'error':" + error + "}");
        EXPECT_EQ(pool.take<Failure>().at(0), (Failure{Failure::Kind::unfit, reason, refused}));
    }
}

TEST(PoolRequests, AreAnswered) {
    auto pool = Dialogue::mining(ethereum_stratum_1);
    pool.receive("{'id':7,'method':'client.get_version'}");
    pool.receive("{'id':null,'method':'mining.novelty'}");
    pool.receive("{'id':8,'method':'mining.novelty'}");
    EXPECT_EQ(pool.sent(), (Lines{"{'id':7,'result':'$agent'}",
                                  "{'id':8,'error':{'code':-32601,'message':'Method not found'}}"}));
}

TEST(PoolRequests, ARedirectMayLeaveAnyPartOut) {
    auto pool = Dialogue::mining(classic);
    for (const std::string params :
         {"['b.example','4444',5]", "['',4444,9999]", "[]", "['a b',1]", "['b',70000]"}) {
        pool.receive("{'method':'client.reconnect','params':" + params + "}");
    }
    EXPECT_EQ(pool.take<Redirect>(), (std::vector<Redirect>{{"b.example", 4444, 5s}, {"", 4444, 30s}, {}}));
}

std::string iron_fish_line(const std::string& method, const std::string& body) {
    return "{'id':2,'method':'mining." + method + "','body':" + body + "}";
}

TEST(IronFish, SubscribesAndSubmitsAsItsNodeExpects) {
    const std::string address(64, 'c');
    auto settings = test_settings();
    settings.url.user = address;
    Dialogue pool{iron_fish, settings};
    EXPECT_EQ(pool.sent(), Lines{"{'id':1,'method':'mining.subscribe','body':{'version':3,'agent':'$agent',"
                                 "'publicAddress':'" +
                                 address + "','name':'rig','extend':['mining.submitted']}}"});
    pool.receive(login_lines(iron_fish)[0]);
    pool.receive(job_line(iron_fish));
    EXPECT_EQ(pool.events(), std::vector<Event>{LoggedIn{}}) << "a job waits for the first target";
    pool.receive(login_lines(iron_fish)[1]);
    const auto work = pool.take<Job>().at(0).work;
    EXPECT_EQ(to_hex(work.long_header),
              header_hex + "58e41d00" + std::string(272, '1') + std::string(16, '0'));
    EXPECT_EQ(work.height, 1'959'000U);
    EXPECT_EQ(to_hex(work.target), target_hex);
    EXPECT_EQ(work.extranonce, example_extranonce);

    pool.submit(example_nonce);
    EXPECT_EQ(pool.sent(), Lines{"{'id':2,'method':'mining.submit','body':{'miningRequestId':7,"
                                 "'randomness':'a2eea0cfae7df760'}}"});
}

TEST(IronFish, GivesAnAccountItsWorkerAfterADotAndNeverThePassword) {
    const auto greeting = Dialogue{iron_fish}.sent().at(0);
    EXPECT_TRUE(holds(greeting, "'publicAddress':'wallet.rig','name':'rig'"));
    EXPECT_FALSE(holds(greeting, "secret"));
}

TEST(IronFish, SendsNothingForWhichItsNodeBans) {
    auto pool = Dialogue::mining(iron_fish);
    pool.report_hashrate(1'000'000);
    for (const std::string method : {"mining.status", "mining.ping", "client.get_version"}) {
        pool.receive("{'id':80,'method':'" + method + "'}");
    }
    pool.wait(179s);
    EXPECT_EQ(pool.sent(), Lines{});
    EXPECT_FALSE(pool.failed());
}

TEST(IronFish, PairsAnswersByTheIdInsideThem) {
    auto pool = Dialogue::mining(iron_fish);
    for (int share = 0; share < 3; ++share) {
        pool.submit(example_nonce + share);
    }
    pool.receive(iron_fish_line("submitted", "{'id':4,'result':true}"));
    pool.receive("{'id':2,'error':{'id':3,'message':'no'}}");
    pool.receive(iron_fish_line("submitted", "{'id':2}"));
    pool.receive(iron_fish_line("submitted", "{'result':true}"));
    std::vector<std::pair<std::uint64_t, Verdict>> answers;
    for (const auto& answer : pool.take<ShareAnswer>()) {
        answers.emplace_back(answer.ticket, answer.verdict);
    }
    EXPECT_EQ(answers,
              (decltype(answers){{3, Verdict::accepted}, {2, Verdict::rejected}, {1, Verdict::accepted}}));
    EXPECT_TRUE(holds(pool.complaints(), "no verdict"));
}

TEST(IronFish, UnderstandsItsNodesRefusals) {
    auto pool = Dialogue::mining(iron_fish);
    for (const auto& [words, cause] : std::vector<std::pair<std::string, RejectCause>>{
             {"Client 5 submitted work for stale mining request: 7", RejectCause::stale},
             {"Client 5 work for invalid mining request: 7", RejectCause::stale},
             {"Client 5 submitted a duplicate share: 7, a2eea0, 00", RejectCause::duplicate},
             {"invalid leading xnonce in randomness", RejectCause::invalid},
             {"low difficulty", RejectCause::invalid}}) {
        const auto answer = pool.answer_to(
            iron_fish_line("submitted", "{'id':$id,'result':false,'message':'" + words + "'}"));
        EXPECT_NE(answer.verdict, Verdict::accepted) << words;
        EXPECT_EQ(answer.cause, cause) << words;
        EXPECT_EQ(answer.reason, words);
    }
    Dialogue refused{iron_fish};
    refused.receive("{'id':70,'error':{'id':1,'message':'Invalid public address: wallet.rig'}}");
    EXPECT_EQ(refused.take<Failure>().at(0),
              (Failure{Failure::Kind::unfit, "login refused: Invalid public address: wallet.rig",
                       Failure::Refused::wallet}));
}

TEST(IronFish, OnlyANewBlockEndsEarlierJobs) {
    auto pool = Dialogue::mining(iron_fish);
    const auto first = pool.job().work.header;
    auto line = job_line(iron_fish, "$other");
    pool.receive(line);
    EXPECT_FALSE(pool.job().clean);
    EXPECT_NE(pool.job().work.header, first);
    pool.receive(line.replace(line.find("58e41d00"), 2, "59"));
    EXPECT_TRUE(pool.job().clean);
}

TEST(IronFish, APoolThatWaitsForWorkIsLeftUnlessAJobComesSoon) {
    const std::string waiting = "{'id':80,'method':'mining.wait_for_work'}";
    auto pool = Dialogue::mining(iron_fish);
    pool.receive(waiting);
    pool.wait(9s);
    pool.receive(job_line(iron_fish, "$other"));
    pool.wait(100s);
    for (int repeat = 0; repeat < 2; ++repeat) {
        EXPECT_FALSE(pool.failed());
        pool.receive(waiting);
        pool.wait(5s);
    }
    EXPECT_EQ(pool.take<Failure>().at(0).kind, Failure::Kind::no_work);
}

TEST(IronFish, ABanIsReportedInThePoolsWordsWithoutSecrets) {
    Dialogue banned{iron_fish};
    banned.receive(
        iron_fish_line("disconnect", "{'reason':'unknown','bannedUntil':1,'message':'a secret b'}"));
    EXPECT_EQ(banned.take<Failure>().at(0),
              (Failure{Failure::Kind::unfit, "the pool has banned this IP address for a while: a *** b"}));
    auto dismissed = Dialogue::mining(iron_fish);
    dismissed.receive("{'id':80,'method':'mining.disconnect'}");
    EXPECT_EQ(dismissed.take<Failure>().at(0),
              (Failure{Failure::Kind::closed, "the pool ended the session"}));
}

std::string ergo_job(const std::string& height, const std::string& target) {
    return "{'method':'mining.notify','params':['j2'," + height + ",'$other','','','00000002'," + target +
           ",'',false]}";
}

TEST(Ergo, SubmitsBothThePartAndTheWholeOfTheNonce) {
    Dialogue pool{ergo};
    pool.receive("{'id':1,'result':[[['mining.set_difficulty','c'],['mining.notify','c']],'a2eea0',5]}");
    // ErgoStratumServer sends its job before the login.
    pool.receive(job_line(ergo));
    pool.receive("{'id':2,'result':false,'error':{'code':20,'message':'Unsupported request'}}");
    pool.receive("{'id':3,'result':true}");
    auto work = example_work(1'955'000, example_extranonce);
    work.epoch =
        algorithms::epoch_of_block(algorithms::Algorithm("autolykos2").epochs(), work.height).value();
    EXPECT_EQ(pool.events(), (std::vector<Event>{LoggedIn{}, Job{"j1", work}}));

    pool.report_hashrate(1'000'000);
    pool.submit(example_nonce);
    EXPECT_EQ(pool.sent(), (Lines{"{'id':1,'method':'mining.subscribe','params':['$agent']}",
                                  "{'id':2,'method':'mining.extranonce.subscribe','params':[]}",
                                  "{'id':3,'method':'mining.authorize','params':['wallet.rig','secret']}",
                                  "{'id':4,'method':'mining.submit','params':['wallet.rig','j1','cfae7df760',"
                                  "'undefined','a2eea0cfae7df760']}"}));
}

TEST(Ergo, ADifficultyEasesOnlyABlocksTarget) {
    auto pool = Dialogue::mining(ergo);
    pool.receive("{'method':'mining.set_difficulty','params':[65536]}");
    pool.receive(job_line(ergo));
    EXPECT_EQ(to_hex(pool.job().work.target), target_hex);

    // This is 2^208, so a block takes 2^48 hashes.
    pool.receive(ergo_job("'1955001'", "'411376139330301510538742295639337626245683966408394965837152256'"));
    EXPECT_DOUBLE_EQ(algorithms::hashes_per_share(pool.job().work.target), 0x1p32);
    EXPECT_EQ(pool.job().work.height, 1'955'001U);
    EXPECT_FALSE(pool.job().clean);
}

TEST(IronFishAndErgo, RefuseJobsThatCannotBeMined) {
    const std::string too_large = "'2" + std::string(77, '0') + "'";
    for (const auto& [kind, line, words] : std::vector<std::tuple<DialectKind, std::string, std::string>>{
             {iron_fish, job_line(iron_fish, "$header00"), "not 360 hex digits"},
             {iron_fish, job_line(iron_fish, std::string(64, 'g')), "not 360 hex digits"},
             {iron_fish, iron_fish_line("notify", "7"), "not 360 hex digits"},
             {iron_fish, iron_fish_line("set_target", "{'target':'0'}"), "target is zero"},
             {ergo, ergo_job("-1", "'1000'"), "no height"},
             {ergo, ergo_job("4294967296", "'1000'"), "no height"},
             {ergo, ergo_job("1955000", "'0'"), "target is zero"},
             {ergo, ergo_job("1955000", "'1" + std::string(77, '0') + "'"), "too easy"},
             {ergo, ergo_job("1955000", too_large), "up to 256 bits"},
             {ergo, ergo_job("1955000", "'$target'"), "decimal digits"},
             {ergo, job_line(kawpow), "no height"},
             {ergo, "{'method':'mining.set_difficulty','params':[0]}", "positive number"}}) {
        auto pool = Dialogue::mining(kind);
        pool.receive(line);
        EXPECT_TRUE(holds(pool.complaints(), words)) << line;
        pool.receive(job_line(kind, "$other"));
        EXPECT_EQ(to_hex(pool.job().work.target), target_hex);
        EXPECT_EQ(pool.events().size(), 1U) << line;
    }
}

TEST(IronFishAndErgo, ServeEveryStratumSchemeAndNoGetwork) {
    for (const auto& [name, kind] : {std::pair{"fishhash", iron_fish}, std::pair{"autolykos2", ergo}}) {
        const algorithms::Algorithm algorithm(name);
        for (const auto protocol :
             {Protocol::detect, Protocol::classic_first, Protocol::eth_proxy, Protocol::ethereum_stratum_1}) {
            EXPECT_EQ(dialects_of(protocol, algorithm), std::vector{kind});
            EXPECT_FALSE(scheme_mistake(protocol, algorithm));
        }
        EXPECT_TRUE(holds(scheme_mistake(Protocol::getwork, algorithm).value_or(""), "give a stratum pool"));
    }
    EXPECT_FALSE(scheme_mistake(Protocol::getwork, algorithms::Algorithm("kawpow")));
}

TEST(Timeouts, ASilentGreetingOrShareIsAFailure) {
    for (const auto kind : all_dialects) {
        auto mining = Dialogue::mining(kind);
        mining.submit(1);
        Dialogue greeting{kind};
        for (auto* pool : {&greeting, &mining}) {
            pool->wait(9999ms);
            EXPECT_FALSE(pool->failed()) << name_of(kind);
            pool->wait(1ms);
            EXPECT_EQ(pool->take<Failure>().at(0).kind, Failure::Kind::silent) << name_of(kind);
        }
    }
}

TEST(Timeouts, NoWorkIsNoticedThoughNothingIsAwaited) {
    auto pool = Dialogue::mining(classic);
    pool.wait(179s);
    pool.receive(job_line(classic, "$other"));
    pool.wait(179s);
    pool.receive("{'method':'mining.set_difficulty','params':[1]}");
    EXPECT_FALSE(pool.failed());
    pool.wait(1s);
    EXPECT_EQ(pool.take<Failure>().at(0).kind, Failure::Kind::no_work);
}

}  // namespace
}  // namespace adit::pools
