#include "pools/dialects/message.hpp"

#include "base/text.hpp"

#include <boost/json/parse.hpp>

#include <algorithm>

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

bool mentions(std::string_view words, std::initializer_list<std::string_view> phrases) {
    const auto lowered = lower_case(words);
    return std::ranges::any_of(
        phrases, [&](std::string_view phrase) { return lowered.find(phrase) != std::string::npos; });
}

/// Whether the words say no more than that the share was refused.
bool names_no_cause(std::string_view words) {
    auto rest = lower_case(words);
    for (const std::string_view filler :
         {"share", "rejected", "reject", "refused", "not accepted", "failed", "error", "other", "unknown"}) {
        if (const auto at = rest.find(filler); at != std::string::npos) {
            rest.erase(at, filler.size());
        }
    }
    return std::ranges::none_of(rest, is_lower);
}

std::optional<RejectCause> cause_in_words(std::string_view words) {
    using enum RejectCause;
    if (mentions(words, {"duplicate"})) {
        return duplicate;
    }
    if (mentions(words,
                 {"stale", "too late", "too old", "outdated", "obsolete", "old job", "old share", "old block",
                  "old work", "block expired", "share expired", "work expired", "invalid mining request"}) ||
        (mentions(words, {"job"}) && mentions(words, {"not found", "unknown", "no such", "expired",
                                                      "invalid job", "previous", "is old"}))) {
        return stale;
    }
    if (mentions(words, {"authori", "authenticat", "subscribed", "login", "logged"})) {
        return login;
    }
    if (mentions(words, {"kyc", "account", "wallet", "address", "worker", "user", "banned", "blacklist"})) {
        return other;
    }
    if (mentions(words, {"diff", "invalid", "incorrect", "bad ", "wrong", "malformed", "target", "nonce",
                         "mix", "solution", "proof", "high-hash", "high hash"})) {
        return invalid;
    }
    return std::nullopt;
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
    message.failed_id = member(member(root, "error"), "id");
    message.body = std::move(object["body"]);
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

RejectCause reject_cause(const RpcError& error) {
    using enum RejectCause;
    if (const auto cause = cause_in_words(error.text)) {
        return *cause;
    }
    // These are the codes of the original stratum protocol.
    switch (error.code) {
        case 21:
            return stale;
        case 22:
            return duplicate;
        case 24:
        case 25:
            return login;
        default:
            return names_no_cause(error.text) ? invalid : other;
    }
}

bool says_unknown_method(const Message& reply) {
    constexpr std::int64_t method_not_found = -32601;
    const auto [code, words] = reply.error.value_or(RpcError{});
    return code == method_not_found || mentions(words, {"method", "not subscribed"}) ||
           (mentions(words, {"unknown", "unsupported", "not supported", "not implemented"}) &&
            !mentions(words,
                      {"user", "account", "worker", "wallet", "address", "coin", "error", "unknown login"}));
}

bool says_wrong_wallet(const Message& reply) {
    return reply.error && mentions(reply.error->text, {"invalid login", "blacklist", "wallet", "address"});
}

bool says_no_work_yet(const Message& reply) {
    return reply.error && mentions(reply.error->text, {"not ready", "no work", "no mining work", "no job"});
}

}  // namespace adit::pools
