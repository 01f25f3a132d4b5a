#include "console/build_progress.hpp"

#include "base/format.hpp"

namespace adit::console {

void BuildProgress::set(double fraction) {
    footer_.set({{label_ + " dataset " + progress_bar(fraction, 40)}});
}

}  // namespace adit::console
