#include "algorithms/partial.hpp"

#include <cmath>

namespace adit::algorithms {

double most_skipped_fraction(const HashFunction& function) {
    double fraction = 0;
    for (int bit = 1; bit <= 20; ++bit) {
        const double more = fraction + std::ldexp(1.0, -bit);
        fraction = function.rate_by_skipping(more) >= least_kept_rate ? more : fraction;
    }
    return fraction;
}

}  // namespace adit::algorithms
