#pragma once

#include <optional>

namespace adit {

/// Returns a card's reading in degrees Celsius, unless no working card could be at that temperature. Drivers
/// give 0, 255, 511 or 65535 for a sensor that they cannot read.
inline std::optional<double> possible_celsius(std::optional<double> reading) {
    return reading >= 1.0 && reading <= 150.0 ? reading : std::nullopt;
}

}  // namespace adit
