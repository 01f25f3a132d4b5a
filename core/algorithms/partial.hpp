// How much of a dataset a card may lack, and still be worth mining with.
#pragma once

#include "algorithms/hash_function.hpp"

namespace adit::algorithms {

/// A card that would keep less of its hashrate than this is not worth its power.
inline constexpr double least_kept_rate = 0.25;

/// A card may fetch missing pages from the host. Past this part of them, not even the widest slot keeps up
/// with the slowest card.
inline constexpr double most_fetched_fraction = 0.25;

/// The part of a dataset that may be missing before the rate by skipping falls to least_kept_rate. It holds
/// on any slot.
double most_skipped_fraction(const HashFunction& function);

}  // namespace adit::algorithms
