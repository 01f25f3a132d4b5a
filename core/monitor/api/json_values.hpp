// Makes values that are valid JSON, even from broken text or an infinite number.
#pragma once

#include "base/text.hpp"

#include <boost/json/value.hpp>

#include <cmath>
#include <optional>

namespace adit::monitor {

namespace json = boost::json;

inline json::value json_text(std::string_view text) {
    return json::string(printable(text));
}

/// Returns null if the number is unknown or not finite. A whole number is written as one.
inline json::value json_number(std::optional<double> number) {
    if (!number || !std::isfinite(*number)) {
        return nullptr;
    }
    const bool is_whole = std::abs(*number) < 0x1p63 && *number == std::round(*number);
    return is_whole ? json::value(static_cast<std::int64_t>(*number)) : json::value(*number);
}

inline json::value json_rounded(std::optional<double> number) {
    return number ? json_number(std::round(*number)) : json::value();
}

}  // namespace adit::monitor
