#include "algorithms/algorithm.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <stdexcept>

namespace adit::algorithms {

std::optional<Algorithm> Algorithm::find(std::string_view name) {
    const auto row = std::ranges::find(table(), lower_case(name), &Row::name);
    return row == table().end() ? std::nullopt : std::optional(Algorithm(*row));
}

Algorithm::Algorithm(std::string_view name) {
    const auto found = find(name);
    if (!found) {
        throw std::invalid_argument("unknown algorithm \"" + std::string(name) + "\"; use one of " +
                                    algorithm_names());
    }
    row_ = found->row_;
}

std::string algorithm_names() {
    std::vector<std::string> names;
    for (const Row& row : table()) {
        names.emplace_back(row.name);
    }
    return joined(names);
}

std::vector<const HashFunction*> hash_functions() {
    std::vector<const HashFunction*> functions;
    for (const Row& row : table()) {
        if (std::ranges::count(functions, row.hash_function.get()) == 0) {
            functions.push_back(row.hash_function.get());
        }
    }
    return functions;
}

const HashFunction* find_hash_function(std::string_view name) {
    const auto row =
        std::ranges::find(table(), name, [](const Row& one) { return one.hash_function->name(); });
    return row == table().end() ? nullptr : row->hash_function.get();
}

}  // namespace adit::algorithms
