#include "app/commands.hpp"
#include "app/dag_fit.hpp"
#include "app/json.hpp"
#include "base/format.hpp"
#include "rig_file/algorithm_names.hpp"

#include <algorithm>

namespace adit::app {

int list_algorithms(const Flags& flags) {
    const std::vector<rig_file::Coin> coins = rig_file::coins();
    json::array entries;
    std::vector<TableRow> rows{{"algorithm", "coin", "ticker", "DAG today"}};
    for (const algorithms::Row& row : algorithms::table()) {
        json::array its_coins;
        for (const rig_file::Coin& coin : coins) {
            if (coin.algorithm != algorithms::Algorithm(row)) {
                continue;
            }
            const std::uint64_t block = coin.chain != nullptr ? block_today(*coin.chain) : 0;
            const auto epoch =
                coin.chain != nullptr ? algorithms::epoch_of_block(row.epochs, block) : std::nullopt;
            const std::uint64_t bytes = epoch ? algorithms::dataset_bytes(*epoch) : 0;
            its_coins.push_back(json::object{{"name", coin.name},
                                             {"ticker", coin.ticker},
                                             {"block", epoch ? json::value(block) : nullptr},
                                             {"dag_bytes", epoch ? json::value(bytes) : nullptr}});
            rows.push_back(
                {std::string(row.name), coin.name, coin.ticker, epoch ? bytes_text(bytes) : "unknown"});
        }
        if (its_coins.empty()) {
            rows.push_back({std::string(row.name), std::string(row.coins)});
        }
        entries.push_back(json::object{{"name", row.name}, {"coins", its_coins}});
    }
    print_results(flags.json, {{"algorithms", entries}},
                  table_text(rows) +
                      "\nSizes are estimated from today's date. -a takes an algorithm or a ticker, and\n"
                      "`adit devices -a TICKER` shows how long the DAG fits your cards.\n");
    return exit_success;
}

}  // namespace adit::app
