#include "pow/algorithm.hpp"

#include <algorithm>

namespace adit::pow {

std::string_view name_of(Algorithm algorithm) noexcept {
    switch (algorithm) {
        case Algorithm::ethash:
            return "ethash";
        case Algorithm::etchash:
            return "etchash";
        case Algorithm::etchash_mordor:
            return "etchash-mordor";
        case Algorithm::kawpow:
            return "kawpow";
    }
    return {};
}

std::string algorithm_names() {
    std::string names;
    for (const Algorithm algorithm : all_algorithms) {
        names.append(names.empty() ? "" : ", ").append(name_of(algorithm));
    }
    return names;
}

std::optional<Algorithm> parse_algorithm(std::string_view name) noexcept {
    const auto lower = [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    };
    for (const Algorithm algorithm : all_algorithms) {
        if (std::ranges::equal(name, name_of(algorithm), {}, lower)) {
            return algorithm;
        }
    }
    return std::nullopt;
}

std::string_view hash_function_of(Algorithm algorithm) noexcept {
    return name_of(algorithm == Algorithm::kawpow ? algorithm : Algorithm::ethash);
}

std::chrono::seconds block_time_of(Algorithm algorithm) noexcept {
    return std::chrono::seconds(algorithm == Algorithm::kawpow ? 60 : 13);
}

}  // namespace adit::pow
