#include "pools/reject_cause.hpp"

#include "base/text.hpp"

namespace adit::pools {
namespace {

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
    if (mentions(words, {"stale", "too late", "too old", "outdated", "obsolete", "old job", "old share",
                         "old block", "old work", "block expired", "share expired", "work expired"}) ||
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

RejectCause reject_cause(std::int64_t code, std::string_view words) {
    using enum RejectCause;
    if (const auto cause = cause_in_words(words)) {
        return *cause;
    }
    // The codes of the original stratum protocol.
    switch (code) {
        case 21:
            return stale;
        case 22:
            return duplicate;
        case 24:
        case 25:
            return login;
        default:
            return names_no_cause(words) ? invalid : other;
    }
}

bool says_unknown_method(std::int64_t code, std::string_view words) {
    constexpr std::int64_t method_not_found = -32601;
    return code == method_not_found || mentions(words, {"method", "not subscribed"}) ||
           (mentions(words, {"unknown", "unsupported", "not supported", "not implemented"}) &&
            !mentions(words,
                      {"user", "account", "worker", "wallet", "address", "coin", "error", "unknown login"}));
}

bool says_wrong_wallet(std::string_view words) {
    return mentions(words, {"invalid login", "blacklist", "wallet", "address"});
}

bool says_no_work_yet(std::string_view words) {
    return mentions(words, {"not ready", "no work", "no mining work", "no job"});
}

}  // namespace adit::pools
