// The names by which owners know an algorithm: its own, its coins', and those that other miners give it.
#pragma once

#include "algorithms/algorithm.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adit::rig_file {

struct Coin {
    algorithms::Algorithm algorithm;
    const algorithms::Blockchain* chain;
};

/// Lists the coins in the order of the table of algorithms.
std::vector<Coin> coins();

/// Finds a coin by its ticker or its name, unless that would fit two algorithms.
std::optional<Coin> find_coin(std::string_view word);

/// Finds an algorithm by any of its names. Letter case, spaces and punctuation do not count.
std::optional<algorithms::Algorithm> find_algorithm(std::string_view word);

/// Says why find_algorithm() does not know the word, and what to write.
std::string algorithm_mistake(std::string_view word);

}  // namespace adit::rig_file
