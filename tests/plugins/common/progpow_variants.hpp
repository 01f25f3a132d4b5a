// ProgPoW parameters for tests.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/progpow/progpow.hpp"

namespace adit::test {

inline const algorithms::ProgPowParameters& parameters_of(std::string_view algorithm) {
    return dynamic_cast<const algorithms::ProgPow&>(algorithms::Algorithm(algorithm).hash_function())
        .parameters();
}

inline const algorithms::ProgPowParameters& kawpow_parameters() {
    return parameters_of("kawpow");
}

}  // namespace adit::test
