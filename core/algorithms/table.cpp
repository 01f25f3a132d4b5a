// The table of algorithms. An algorithm of an existing family needs a row here and nothing else.
#include "algorithms/algorithm.hpp"
#include "algorithms/autolykos/autolykos.hpp"
#include "algorithms/ethash/ethash.hpp"
#include "algorithms/fishhash/fishhash.hpp"
#include "algorithms/progpow/progpow.hpp"

namespace adit::algorithms {

const std::vector<Row>& table() {
    using namespace std::chrono;
    using enum DialectKind;
    static const auto ethash = std::make_shared<Ethash>();
    const auto progpow = [](const ProgPowParameters& parameters) {
        return std::make_shared<ProgPow>(parameters);
    };
    constexpr std::uint32_t pages_per_mib = 8192;
    // open-etc-pool and its forks ban an address for unknown methods, and all of them know eth-proxy.
    static const std::vector ethash_dialects{eth_proxy, ethereum_stratum_1, ethereum_stratum_2, classic};

    // Each chain's height on this day, and its mean block time over the seven months before, are from
    // Data/DagData.json of UselessGuru/UG-Miner, which collects them from pools and block explorers.
    constexpr sys_days surveyed = 2026y / July / 20;

    static const std::vector<Row> rows{
        {.name = "ethash",
         .hash_function = ethash,
         .block_time = 13s,
         .dialects = ethash_dialects,
         .chains = {{"ETHW", "EthereumPoW", 13.12s, 24'687'107, surveyed},
                    {"OCTA", "OctaSpace", 12.93s, 9'965'357, surveyed}}},
        {.name = "etchash",
         .hash_function = ethash,
         .epochs = {.fork_block = 11'700'000},
         .block_time = 13s,
         .dialects = ethash_dialects,
         .chains = {{"ETC", "Ethereum Classic", 13.51s, 24'984'988, surveyed}}},
        // Mordor is the test network of Ethereum Classic, and has no coin.
        {.name = "etchash-mordor",
         .hash_function = ethash,
         .epochs = {.fork_block = 2'520'000},
         .block_time = 13s,
         .dialects = ethash_dialects},
        {.name = "kawpow",
         .hash_function = progpow({.name = "kawpow",
                                   .blocks_per_period = 3,
                                   .registers = 32,
                                   .table_steps = 11,
                                   .math_steps = 18,
                                   .tag = "rAVENCOINKAWPOW"}),
         .epochs = {.blocks_per_seed = 7500, .parents = 512},
         .block_time = 60s,
         .dialects = {kawpow},
         // Quai's jobs are headers in Ravencoin's format, whose height is near Ravencoin's and is not Quai's
         // own.
         .chains = {{"RVN", "Ravencoin", 60.43s, 4'461'663, surveyed},
                    {"XNA", "Neurai", 60.47s, 1'700'333, surveyed},
                    {"NEOX", "Neoxa", 60.51s, 2'179'118, surveyed},
                    {"QUAI", "Quai", 60.43s, 4'461'663, surveyed}},
         .hashes_per_difficulty = 0x1p32},
        {.name = "progpowz",
         .hash_function = progpow({.name = "progpowz",
                                   .blocks_per_period = 50,
                                   .registers = 32,
                                   .table_steps = 12,
                                   .math_steps = 20,
                                   .keccak = KeccakForm::bare,
                                   .add_selector = 2}),
         .block_time = 60s,
         .dialects = {eth_proxy},
         .chains = {{"ZANO", "Zano", 60.10s, 3'779'317, surveyed}}},
        {.name = "firopow",
         .hash_function = progpow({.name = "firopow",
                                   .blocks_per_period = 1,
                                   .registers = 32,
                                   .table_steps = 11,
                                   .math_steps = 18,
                                   .keccak = KeccakForm::padded}),
         .epochs = {.blocks_per_seed = 1300,
                    .parents = 512,
                    .growth = {.first_pages = 1536 * pages_per_mib},
                    .fixed_block = 1'205'100,
                    .fixed_epoch = 650},
         .block_time = 150s,
         .dialects = {kawpow},
         .chains = {{"FIRO", "Firo", 150.76s, 1'344'539, surveyed}},
         .hashes_per_difficulty = 0x1p32},
        {.name = "meowpow",
         .hash_function = progpow({.name = "meowpow",
                                   .blocks_per_period = 6,
                                   .registers = 16,
                                   .table_steps = 6,
                                   .math_steps = 9,
                                   .tag = "MEOWCOINMEOWPOW"}),
         .epochs = {.blocks_per_seed = 7500, .parents = 512, .fourfold_block = 825'000},
         .block_time = 60s,
         .dialects = {kawpow},
         .chains = {{"MEWC", "Meowcoin", 65.01s, 2'000'578, surveyed}},
         .hashes_per_difficulty = 0x1p32},
        {.name = "evrprogpow",
         .hash_function = progpow({.name = "evrprogpow",
                                   .blocks_per_period = 3,
                                   .registers = 32,
                                   .table_steps = 11,
                                   .math_steps = 18,
                                   .tag = "EVRMORE-PROGPOW"}),
         .epochs = {.blocks_per_seed = 12'000,
                    .parents = 512,
                    .growth = {.first_pages = 3072 * pages_per_mib}},
         .block_time = 60s,
         .dialects = {kawpow},
         .chains = {{"EVR", "Evrmore", 60.44s, 1'942'908, surveyed}},
         .hashes_per_difficulty = 0x1p32},
        {.name = "meraki",
         .hash_function = progpow({.name = "meraki",
                                   .blocks_per_period = 3,
                                   .registers = 32,
                                   .table_steps = 12,
                                   .math_steps = 5,
                                   .tag = "rAVENCOINKAWPOW",
                                   .rounds = 32}),
         .epochs = {.blocks_per_seed = 27'500, .parents = 512},
         .block_time = 60s,
         .dialects = {kawpow},
         .chains = {{"TLS", "Telestai", 60.46s, 1'023'848, surveyed}},
         .hashes_per_difficulty = 0x1p32},
        {.name = "fishhash",
         .hash_function = std::make_shared<FishHash>(),
         .epochs =
             {.parents = 512,
              .growth = {.first_cache_items = 1'179'641, .first_pages = 37'748'717},
              .fixed_block = 0,
              .first_seed =
                  parse_hash("eb0163aef2ab1c5a66310c1c14d60f4255a9b39b0edf26539844f117ad672119").value()},
         .block_time = 60s,
         .dialects = {iron_fish},
         .chains = {{"IRON", "Iron Fish", 59.79s, 1'715'479, surveyed}}},
        {.name = "autolykos2",
         .hash_function = std::make_shared<Autolykos>(),
         .epochs = {.blocks_per_seed = 1,
                    .parents = 0,
                    .growth = {.first_pages = 2048 * pages_per_mib},
                    .lasts_one_block = true},
         .block_time = 120s,
         .dialects = {ergo},
         .chains = {{"ERG", "Ergo", 120.96s, 1'833'056, surveyed}}},
    };
    return rows;
}

}  // namespace adit::algorithms
