// The algorithms that Adit mines. Each is one row of the table in table.cpp.
#pragma once

#include "algorithms/epoch.hpp"
#include "algorithms/hash_function.hpp"
#include "algorithms/outlook.hpp"

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adit::algorithms {

/// The protocols that pools and nodes speak. core/pools/dialects implements them.
enum class DialectKind {
    getwork,
    classic,
    eth_proxy,
    ethereum_stratum_1,
    ethereum_stratum_2,
    kawpow,
    iron_fish,
    ergo
};

/// All that Adit knows about one algorithm.
struct Row {
    std::string_view name;  ///< The name that users write, in lower case.
    /// The family, with this algorithm's parameters. Rows whose functions have one name must share one
    /// object.
    std::shared_ptr<const HashFunction> hash_function;
    EpochRules epochs;
    /// The mean time between blocks, each of which ends a job.
    std::chrono::seconds block_time;
    /// The dialects that its stratum pools speak, in the order in which detection tries them.
    std::vector<DialectKind> dialects;
    /// Its coins. The row of a test network has none.
    std::vector<Blockchain> chains{};
    /// The hashes that a difficulty of 1 stands for. It is 2^32 on chains that descend from Bitcoin.
    double hashes_per_difficulty = 1;
};

/// The first row is what `bench`, `demo` and `probe` use when no algorithm is named.
const std::vector<Row>& table();

/// Refers to one row. It has no default, so no mistake can turn into some algorithm.
class Algorithm {
public:
    /// Finds an algorithm by its name in any letter case.
    static std::optional<Algorithm> find(std::string_view name);

    /// Throws std::invalid_argument for an unknown name.
    explicit Algorithm(std::string_view name);
    explicit Algorithm(const Row& row) : row_(&row) {}

    const Row& row() const { return *row_; }
    std::string_view name() const { return row_->name; }
    const HashFunction& hash_function() const { return *row_->hash_function; }
    const EpochRules& epochs() const { return row_->epochs; }

    bool operator==(const Algorithm&) const = default;

private:
    const Row* row_;
};

/// Lists all names for a message: "ethash, etchash, ...".
std::string algorithm_names();

/// The distinct hash functions of the table, in its order.
std::vector<const HashFunction*> hash_functions();

/// Finds a hash function by the name that the plugin ABI uses. Returns null for an unknown name.
const HashFunction* find_hash_function(std::string_view name);

}  // namespace adit::algorithms
