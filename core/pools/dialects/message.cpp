#include "pools/dialects/message.hpp"

#include "base/text.hpp"

#include <boost/json/parse.hpp>

namespace adit::pools {
namespace {

constexpr std::size_t max_nesting = 16;

const json::value& null_value() {
    static const json::value null;
    return null;
}

/// Errors come as "text", as [code, "text", data], as {"code", "message"} or as a bare code.
std::optional<RpcError> read_error(const json::value& error) {
    const auto is_empty = [](const auto* container) { return container && container->empty(); };
    if (error.is_null() || error == json::value(false) || integer_of(error) == 0 ||
        is_empty(error.if_string()) || is_empty(error.if_array()) || is_empty(error.if_object())) {
        return std::nullopt;
    }
    // open-etc-pool-friends writes the code as the character of that number.
    constexpr std::size_t longest_character = 3;
    RpcError read;
    for (const auto* part : {&error, &element(error, 0), &element(error, 1), &member(error, "code"),
                             &member(error, "message")}) {
        if (const auto code = integer_of(*part)) {
            read.code = read.code == 0 ? *code : read.code;
        } else if (read.text.size() <= longest_character && !text_of(*part).empty()) {
            read.text = text_of(*part);
        }
    }
    return read;
}

}  // namespace

Message parse_message(std::string_view line) {
    json::parse_options options;
    options.max_depth = max_nesting;
    options.allow_invalid_utf8 = true;
    boost::system::error_code error;
    auto root = json::parse(line, error, {}, options);
    if (error == json::error::too_deep) {
        throw BadMessage{"it nests deeper than " + std::to_string(max_nesting) + " levels"};
    }
    if (error || !root.is_object()) {
        throw BadMessage{"it is not a JSON object"};
    }
    auto& object = root.get_object();
    Message message;
    message.method = text_of(member(root, "method"));
    message.error = read_error(member(root, "error"));
    message.id = std::move(object["id"]);
    message.params = std::move(object["params"]);
    message.result = std::move(object["result"]);
    return message;
}

const json::value& element(const json::value& array, std::size_t index) {
    return array.is_array() && index < array.get_array().size() ? array.get_array()[index] : null_value();
}

const json::value& member(const json::value& object, std::string_view key) {
    const auto* found = object.is_object() ? object.get_object().if_contains(key) : nullptr;
    return found ? *found : null_value();
}

std::string_view text_of(const json::value& value) {
    return value.is_string() ? std::string_view{value.get_string()} : std::string_view{};
}

std::optional<std::int64_t> integer_of(const json::value& value) {
    if (value.is_uint64() && value.get_uint64() <= INT64_MAX) {
        return static_cast<std::int64_t>(value.get_uint64());
    }
    return value.is_int64() ? value.get_int64() : parse_number<std::int64_t>(text_of(value));
}

}  // namespace adit::pools
