#include "algorithms/algorithm.hpp"

namespace adit::algorithms {

const std::vector<Row>& shipped_table();

const std::vector<Row>& table() {
    static const std::vector<Row> rows = [] {
        std::vector<Row> shrunk = shipped_table();
        for (Row& row : shrunk) {
            row.epochs.growth = small_growth;
        }
        return shrunk;
    }();
    return rows;
}

}  // namespace adit::algorithms
