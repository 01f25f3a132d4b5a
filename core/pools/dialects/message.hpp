// One line of JSON-RPC, read as loosely as pools write it.
#pragma once

#include <boost/json/value.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace adit::pools {

namespace json = boost::json;

/// The message cannot be used. The text says why, and does not quote it.
class BadMessage : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct RpcError {
    std::int64_t code = 0;
    std::string text;
};

/// Members that are absent are null or empty.
struct Message {
    json::value id;
    std::string method;
    json::value params;
    json::value result;
    std::optional<RpcError> error;

    /// A result of false may come without an error, and one of true with a warning as its error.
    bool succeeded() const { return result.is_bool() ? result.get_bool() : !error; }
};

/// Throws BadMessage.
Message parse_message(std::string_view line);

/// Null if the value is no array, or is too short.
const json::value& element(const json::value& array, std::size_t index);

/// Null if the value is no object, or lacks the key.
const json::value& member(const json::value& object, std::string_view key);

/// Empty if the value is no string.
std::string_view text_of(const json::value& value);

/// A whole number, or a string of decimal digits.
std::optional<std::int64_t> integer_of(const json::value& value);

}  // namespace adit::pools
