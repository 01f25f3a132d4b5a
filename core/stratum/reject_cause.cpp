#include "stratum/reject_cause.hpp"

#include "stratum/text.hpp"

#include <array>
#include <utility>

namespace adit::stratum {

RejectCause reject_cause(std::int64_t code, std::string_view words) {
    using enum RejectCause;
    static constexpr auto phrases = std::to_array<std::pair<std::string_view, RejectCause>>({
        {"duplicate", duplicate},
        {"stale", stale},
        {"job not found", stale},
        {"unknown job", stale},
        {"invalid job", stale},
        {"job expired", stale},
        {"block expired", stale},
        {"too late", stale},
        {"outdated", stale},
        {"authori", login},
        {"authenticat", login},
        {"subscribed", login},
        {"login", login},
        {"logged", login},
        {"difficulty", invalid},
        {"invalid", invalid},
    });
    const auto lowered = lower_case(words);
    for (const auto& [phrase, cause] : phrases) {
        if (lowered.find(phrase) != std::string::npos) {
            return cause;
        }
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
            return invalid;
    }
}

}  // namespace adit::stratum
