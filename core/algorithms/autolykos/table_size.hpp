// How Autolykos2's table grows: by a twentieth at each of a series of heights.
#pragma once

#include <cstdint>
#include <optional>

namespace adit::algorithms {

inline constexpr std::uint32_t elements_per_page = 4;

/// Returns the first height after this one at which the table grows, if it ever does again.
constexpr std::optional<std::uint32_t> next_autolykos_growth(std::uint32_t height) noexcept {
    constexpr std::uint32_t first = 614'400;
    constexpr std::uint32_t interval = 51'200;
    constexpr std::uint32_t last = 4'198'400;
    if (height >= last) {
        return std::nullopt;
    }
    return height < first ? first : height + interval - (height - first) % interval;
}

/// Returns the number of elements at a height, of a table that began with so many.
constexpr std::uint32_t autolykos_elements(std::uint32_t elements, std::uint32_t height) noexcept {
    for (auto step = next_autolykos_growth(0); step && *step <= height; step = next_autolykos_growth(*step)) {
        elements = elements / 100 * 105;
    }
    return elements;
}

}  // namespace adit::algorithms
