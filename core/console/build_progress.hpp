#pragma once

#include "console/screen.hpp"

namespace adit::console {

/// A progress bar for a device's dataset build, for as long as this lives. Of several, the oldest shows.
class BuildProgress {
public:
    explicit BuildProgress(std::string label) : label_(std::move(label)) {}

    void set(double fraction);

private:
    std::string label_;
    Footer footer_;
};

}  // namespace adit::console
