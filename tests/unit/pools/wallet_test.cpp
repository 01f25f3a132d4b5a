#include "pools/wallet.hpp"
#include "unit/pools/expect_text.hpp"

#include <rapidcheck.h>

namespace adit::pools {
namespace {

using test::holds;

// The first is from the text of EIP-55. The second encodes a made-up key hash with Ravencoin's version byte.
const std::string ethereum = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
const std::string ravencoin = "RTkQ4xjLkmC5gkqRH5HU57e7BpM6SBQE83";

// These encode made-up keys, but for Zano's, which is an example from Miningcore.
const std::vector<std::string> other_coins{
    "a7nfgmhVabvQwWEZU2uYWQWnDNTqUA285T",                   // Firo
    "EMeGq5qVtVKArUXhUfvtkQnrqrYC5a5JED",                   // Evrmore
    "GX6nNunJp4kpf7W9qF7jvfB1j8H23y82GR",                   // Neoxa
    "MExXDxCe1rduS6BZrZQw13suriuyjsoSuY",                   // Meowcoin
    "NShRbTzvMBjYEsNEsU7GTpKvDFocNoU7qn",                   // Neurai
    "Tku2YWHnWrTPvm6aiRuiAVh1RNWN3TrqeM",                   // Telestai
    "9gJ4Z77sB93PCrny427hWPoMEM4TaHLc86dWNu74trbdBKvfEzZ",  // Ergo
    "ZxDKT1aqiEXPA5cDADtYEfMR1oXsRd68bby4nzUvVmnjHzzrfvjwhNdQ9yiWNeGutzg9LZdwsbP2FGB1gNpZXiYY1fCfpw33c",
};
const std::string iron_fish = "04e9c0db87e7eebbf8123dae64d169c85540d588a38b4f9f3fbc255c7c6c65a9";

std::string mistake_in(const std::string& user) {
    return wallet_mistake({.user = user}).value_or("accepted");
}

TEST(Wallet, TakesAccountsAndEveryCoinsAddresses) {
    for (const auto& user : std::vector<std::string>{
             ethereum,
             ethereum + ".rig1/me@mail.example",
             ethereum + "+5000",
             ethereum + "_rig1",
             "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359",
             "0x52908400098527886E0F7030069857D2E4169EE7",
             "0xde709f2102306220921060314715629080e2fb77",
             "0x0000000000a39bb272e79075ade125fd351887ac",
             "ETC:" + ethereum + ".rig1#abcd-1234",
             "solo:" + ravencoin,
             ravencoin + ".rig1",
             "Rcrc6Ygcmjpwi5S3jrFNdBTDYw4Mofeod2",
             "0x" + std::string(64, 'a'),
             "0x1654653399040a61",
             "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4",
             "1BvBMSEYstWetqTFn5Au4m4GFg7xJaNVN2",
             "R7xKXtg2CW87d97TXJSDpbD5jBkheTqA83TZRuJosgAs",
             "RavenMinerAccountNumberTwo12345678",
             "RVNMiningFarmNumberSeven20242",
             iron_fish + ".rig1",
             "01" + iron_fish,
             "EXXN32qCjykNQSkEEa9cMaFLiSYCo177UKMs",  // Firo's for exchanges
             "NHbJ3mK8WtS5GdUq2RxYcP7vLeZa9FhB4nTu",
             "MyMiningAccountNumberTwo1234567891",
             "GPUMinerAccountNumberTwo1234567891",
             "EQD4FPq8PRDieyQKkizFTRtSDyucUIqrj0v8zXJmqaDp6t0t",
             "9WzDXwBbmkg8ZTbNMqUxvQRAyrZzDsGYdLVL9zYtAWWM",
             "@alias",
             "me@mail.example",
             "wallet@mail.example",
             "name@solo",
             "0xdead",
             "0xMinerOfTheNorthernLights",
             "BOB",
             "user",
             "mywallet",
             "yourself",
             "12345",
         }) {
        EXPECT_EQ(mistake_in(user), "accepted") << user;
    }
}

TEST(Wallet, RefusesPlaceholders) {
    for (const std::string user : {"WALLET",
                                   "WALLET.rig1",
                                   "YOUR_WALLET",
                                   "YourWalletAddress",
                                   "your-rvn-address",
                                   "wallet_address",
                                   "ETC_WALLET",
                                   "YOUR_ERGO_ADDRESS",
                                   "USERNAME",
                                   "<wallet>",
                                   "<put it here>",
                                   "[wallet]",
                                   "%WAL%.%WORKER_NAME%",
                                   "$WALLET",
                                   "${COINS}",
                                   "0xYourWallet",
                                   "0x",
                                   "0x...",
                                   "0x00\u202600ab",
                                   "0x1234...abcd",
                                   "solo:WALLET",
                                   "ETC:WALLET.rig1#abcd",
                                   "0x00000000000000000000000000000000000000ab",
                                   "0x000000000000000000000000000000000000dEaD"}) {
        EXPECT_TRUE(holds(mistake_in(user), "placeholder: put your own wallet")) << user;
    }
}

TEST(Wallet, NamesWhatIsWrongWithAnAddress) {
    const auto changed = [](std::string address, char c) { return address.replace(5, 1, 1, c); };
    for (const auto& [user, cause] : std::vector<std::pair<std::string, std::string>>{
             {ethereum.substr(0, 41), "39 characters after 0x and needs 40"},
             {ethereum + "0.rig1", "41 characters"},
             {ethereum + ethereum, "82 characters"},
             {changed(ethereum, 'O'), "not a hex digit"},
             {changed(ethereum, 'B'), "EIP-55"},
             {"solo:" + changed(ethereum, '7'), "EIP-55"},
             {ravencoin.substr(0, 33), "33 characters and needs 34"},
             {changed(ravencoin, 'y') + ".rig1", "fails its checksum"},
             {changed(ravencoin, '0'), "fails its checksum"},
             {iron_fish.substr(1), "63 characters and needs 64"},
             {changed(iron_fish, 'o') + ".rig1", "not a hex digit"},
             {".rig1", "has no wallet"},
             {"ETC:.rig1", "has no wallet"}}) {
        EXPECT_TRUE(holds(mistake_in(user), cause)) << user;
    }
}

TEST(Wallet, TakesOtherCoinsAddressesAndNoticesEachCharacterChangedOrLost) {
    for (const auto& address : other_coins) {
        EXPECT_EQ(mistake_in(address + ".rig1"), "accepted") << address;
        EXPECT_EQ(parse_pool_url("stratum://COIN:" + address + ".rig1@pool:1").user, "COIN:" + address);
        for (std::size_t at = 2; at < address.size(); ++at) {
            auto typed = address;
            typed[at] = typed[at] == 'X' ? 'Y' : 'X';
            EXPECT_TRUE(holds(mistake_in(typed), "fails its checksum")) << typed;
            typed.erase(at, 1);
            EXPECT_TRUE(holds(mistake_in(typed), "and needs " + std::to_string(address.size()))) << typed;
        }
    }
}

TEST(Wallet, InAGetworkPathIsCheckedAndShownButAnAccessKeyIsNeither) {
    const auto node = [](const std::string& rest) { return parse_pool_url("http://" + rest); };
    EXPECT_TRUE(wallet_mistake(node("pool/WALLET/rig")));
    EXPECT_TRUE(wallet_mistake(node("pool/" + ethereum.substr(0, 41) + "/rig")));
    EXPECT_EQ(describe_login(node("pool/" + ethereum + "/hunter2")), "mining for " + ethereum);
    for (const std::string rest : {"node", "me:hunter2@node", "hunter2@node", "node/v3/hunter2",
                                   "node/?key=hunter2", "node/RThunter2mC5gkqRH5HU57e7BpM6SBQE83"}) {
        EXPECT_FALSE(wallet_mistake(node(rest))) << rest;
        EXPECT_FALSE(holds(describe_login(node(rest)), "hunter2")) << rest;
    }
}

TEST(WalletProperty, OneCharacterChangedLostOrDoubledIsNoticed) {
    EXPECT_TRUE(rc::check([] {
        auto address = *rc::gen::element(ethereum, ravencoin);
        const auto at = *rc::gen::inRange<std::size_t>(2, address.size());
        const auto typed = *rc::gen::elementOf(std::string{"0123456789abcdefABCDEF"});
        RC_PRE(typed != address[at]);
        address.replace(
            at, 1, *rc::gen::element(std::string{typed}, std::string{}, std::string{typed, address[at]}));
        RC_ASSERT(mistake_in(address) != "accepted");
    }));
}

TEST(WalletProperty, AnyAddressInSmallLettersPasses) {
    EXPECT_TRUE(rc::check([] {
        const auto digits =
            *rc::gen::container<std::string>(39, rc::gen::elementOf(std::string{"0123456789abcdef"}));
        RC_ASSERT(mistake_in("0x1" + digits + ".rig1") == "accepted");
    }));
}

}  // namespace
}  // namespace adit::pools
