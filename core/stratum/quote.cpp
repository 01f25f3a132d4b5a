#include "stratum/quote.hpp"

#include "stratum/text.hpp"

#include <algorithm>
#include <array>

namespace adit::stratum {
namespace {

constexpr std::size_t max_quoted_bytes = 200;
/// A shorter password, such as the usual "x", is masked only as a whole word.
constexpr std::size_t distinctive_password_bytes = 4;

std::string json_escaped(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (c == '"' || c == '\\') {
            escaped += '\\';
        }
        escaped += c;
    }
    return escaped;
}

bool occurs_at(std::string_view text, std::size_t at, std::string_view secret) {
    if (secret.empty() || !text.substr(at).starts_with(secret)) {
        return false;
    }
    const auto end = at + secret.size();
    const bool whole_word =
        (at == 0 || !is_alphanumeric(text[at - 1])) && (end == text.size() || !is_alphanumeric(text[end]));
    return whole_word || secret.size() >= distinctive_password_bytes;
}

}  // namespace

std::string quote_pool(std::string_view words, std::string_view password) {
    const auto lowered = lower_case(words);
    const std::array secrets{json_escaped(lower_case(password)), lower_case(password)};
    std::string quoted;
    std::size_t at = 0;
    while (at < words.size() && quoted.size() < max_quoted_bytes) {
        const auto* secret =
            std::ranges::find_if(secrets, [&](const auto& form) { return occurs_at(lowered, at, form); });
        if (secret == secrets.end()) {
            quoted += words[at++];
        } else {
            quoted += "***";
            at += secret->size();
        }
    }
    return at < words.size() ? quoted + "..." : quoted;
}

}  // namespace adit::stratum
