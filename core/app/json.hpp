#pragma once

#include <fmt/core.h>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/json/value_from.hpp>

namespace adit::app {

namespace json = boost::json;

inline json::array json_texts(const std::vector<std::string>& texts) {
    return json::value_from(texts).as_array();
}

/// Prints a command's results in the form that was asked for.
inline void print_results(bool as_json, const json::object& results, std::string_view text) {
    fmt::print("{}", as_json ? json::serialize(results) + '\n' : text);
}

}  // namespace adit::app
