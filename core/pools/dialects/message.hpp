// Reads a line of JSON-RPC as loosely as pools write it, and tells what a pool means by its errors.
#pragma once

#include "pools/dialects/events.hpp"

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
    json::value id{};
    std::string method{};
    json::value params{};
    json::value result{};
    std::optional<RpcError> error{};
    json::value body{};       ///< Iron Fish has this in place of the parameters.
    json::value failed_id{};  ///< Iron Fish's errors name their request by an id of their own.

    /// A result of false may come without an error, and one of true with a warning as its error.
    bool succeeded() const { return result.is_bool() ? result.get_bool() : !error; }
};

/// Throws BadMessage.
Message parse_message(std::string_view line);

/// Returns an element, or null if the value is no array, or is too short.
const json::value& element(const json::value& array, std::size_t index);

/// Returns a member, or null if the value is no object, or lacks the key.
const json::value& member(const json::value& object, std::string_view key);

/// Returns a string, which is empty if the value is no string.
std::string_view text_of(const json::value& value);

/// Reads a whole number, or a string of decimal digits.
std::optional<std::int64_t> integer_of(const json::value& value);

/// Tells why a pool refused a share. Its words count before its code, since pools do not agree on codes.
RejectCause reject_cause(const RpcError& error);

/// Whether the reply says that the pool does not know the method, or does not expect it in its own dialect.
bool says_unknown_method(const Message& reply);

/// Whether the reply says that the pool has read the login, and objects to the wallet in it.
bool says_wrong_wallet(const Message& reply);

/// Whether the reply says that the pool has understood a request for work, and has none at present.
bool says_no_work_yet(const Message& reply);

}  // namespace adit::pools
