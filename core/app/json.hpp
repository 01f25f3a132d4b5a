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

inline void print_json(const json::object& results) {
    fmt::print("{}\n", json::serialize(results));
}

}  // namespace adit::app
