// ProgPoW parameters for tests.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/progpow/progpow.hpp"

namespace adit::test {

inline const algorithms::ProgPowParameters& kawpow_parameters() {
    return dynamic_cast<const algorithms::ProgPow&>(algorithms::Algorithm("kawpow").hash_function())
        .parameters();
}

/// It differs from KawPow in every parameter, and its steps use each register more than once.
inline constexpr algorithms::ProgPowParameters made_up_parameters{.name = "made-up",
                                                                  .blocks_per_period = 7,
                                                                  .registers = 11,
                                                                  .table_steps = 14,
                                                                  .math_steps = 5,
                                                                  .tag = "aDIT-TEST-9-POW"};

}  // namespace adit::test
