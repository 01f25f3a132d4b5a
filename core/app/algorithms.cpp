#include "app/commands.hpp"
#include "app/dag_fit.hpp"
#include "app/json.hpp"
#include "base/format.hpp"

namespace adit::app {

int list_algorithms(const Flags& flags) {
    json::array entries;
    std::vector<TableRow> rows{{"algorithm", "coin", "ticker", "DAG today"}};
    for (const algorithms::Row& row : algorithms::table()) {
        json::array coins;
        for (const algorithms::Blockchain& chain : row.chains) {
            const std::uint64_t block = block_today(chain);
            const auto epoch = algorithms::epoch_of_block(row.epochs, block);
            const std::uint64_t bytes = epoch ? algorithms::dataset_bytes(*epoch) : 0;
            coins.push_back(json::object{{"name", chain.name},
                                         {"ticker", chain.coin},
                                         {"block", block},
                                         {"dag_bytes", epoch ? json::value(bytes) : nullptr}});
            rows.push_back({std::string(row.name), std::string(chain.name), std::string(chain.coin),
                            epoch ? bytes_text(bytes) : "unknown"});
        }
        if (coins.empty()) {
            rows.push_back({std::string(row.name), "a test network"});
        }
        entries.push_back(json::object{{"name", row.name}, {"coins", coins}});
    }
    print_results(flags.json, {{"algorithms", entries}},
                  table_text(rows) +
                      "\nSizes are estimated from today's date. -a takes an algorithm or a ticker, and\n"
                      "`adit devices -a TICKER` shows how long the DAG fits your cards.\n");
    return exit_success;
}

}  // namespace adit::app
