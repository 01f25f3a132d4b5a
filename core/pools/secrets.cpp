#include "pools/secrets.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"

#include <openssl/evp.h>
#include <boost/json/parse.hpp>

#include <algorithm>
#include <numeric>

namespace adit::pools {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_quoted_bytes = 200;
constexpr std::size_t max_searched_bytes = 2048;
/// A shorter secret, such as the usual password "x", is masked only as a whole word.
constexpr std::size_t distinctive_bytes = 4;
/// This many bytes in a row from anywhere in a secret are masked, which covers an echo that was cut.
constexpr std::size_t piece_bytes = 6;
/// An echo may be escaped more than once, as a URL is within JSON within JSON.
constexpr int max_escape_depth = 3;

std::string base64(std::string_view text) {
    std::vector<unsigned char> encoded((text.size() + 2) / 3 * 4 + 1);
    const int size = EVP_EncodeBlock(encoded.data(), bytes_of(text).data(), static_cast<int>(text.size()));
    return {encoded.begin(), encoded.begin() + size};
}

/// Folds letter case, and turns each plus sign into the space that it means in a web form.
std::string comparable(std::string_view text) {
    auto result = lower_case(text);
    std::ranges::replace(result, '+', ' ');
    return result;
}

struct Character {
    std::string meaning;
    std::size_t written_bytes = 1;
};

std::optional<Character> read_json_escape(std::string_view text) {
    // A character past U+FFFF takes two escapes of six bytes.
    for (const std::size_t size : {2, 6, 12}) {
        boost::system::error_code error;
        const auto parsed = boost::json::parse('"' + std::string{text.substr(0, size)} + '"', error);
        if (!error && size <= text.size()) {
            return Character{std::string{parsed.get_string()}, size};
        }
    }
    return text.starts_with("\\'") ? std::optional{Character{"'", 2}} : std::nullopt;
}

std::optional<Character> read_html_escape(std::string_view text) {
    for (const auto& [name, meaning] : {std::pair<std::string_view, const char*>{"&amp;", "&"},
                                        {"&lt;", "<"},
                                        {"&gt;", ">"},
                                        {"&quot;", "\""},
                                        {"&apos;", "'"}}) {
        if (text.starts_with(name)) {
            return Character{meaning, name.size()};
        }
    }
    const auto end = text.substr(0, 8).find(';');
    if (!text.starts_with("&#") || end == npos) {
        return std::nullopt;
    }
    const auto byte = text[2] == 'x' ? parse_number<std::uint8_t>(text.substr(3, end - 3), 16)
                                     : parse_number<std::uint8_t>(text.substr(2, end - 2));
    return byte ? std::optional{Character{{static_cast<char>(*byte)}, end + 1}} : std::nullopt;
}

Character read_character(std::string_view text) {
    for (const std::string_view mark : {"%", "\\x"}) {
        if (const auto byte = escaped_byte(text, mark)) {
            return {{*byte}, mark.size() + 2};
        }
    }
    Character plain{{text.front()}};
    if (text.front() == '\\') {
        return read_json_escape(text).value_or(plain);
    }
    return text.front() == '&' ? read_html_escape(text).value_or(plain) : plain;
}

/// A text with some of its escapes undone.
struct Decoded {
    std::string text;
    std::vector<std::size_t>
        origins;  ///< Where each byte begins in the original, and lastly where that ends.
};

/// Returns the text as it is, and after each further round of undoing escapes.
std::vector<Decoded> decodings_of(std::string_view text) {
    std::vector<Decoded> all{{std::string{text}, std::vector<std::size_t>(text.size() + 1)}};
    std::iota(all[0].origins.begin(), all[0].origins.end(), 0);
    for (int depth = 0; depth < max_escape_depth && all.back().text.find_first_of("%\\&") != npos; ++depth) {
        const auto& last = all.back();
        Decoded next;
        for (std::size_t at = 0; at < last.text.size();) {
            const auto character = read_character(std::string_view{last.text}.substr(at));
            next.text += character.meaning;
            next.origins.resize(next.text.size(), last.origins[at]);
            at += character.written_bytes;
        }
        next.origins.push_back(text.size());
        all.push_back(std::move(next));
    }
    return all;
}

bool is_whole_word(std::string_view text, std::size_t at, std::size_t size) {
    return (at == 0 || !is_alphanumeric(text[at - 1])) &&
           (at + size == text.size() || !is_alphanumeric(text[at + size]));
}

/// Whether the text ends, or has an ellipsis, on either side of this part.
bool is_at_a_cut(std::string_view text, std::size_t at, std::size_t size) {
    const auto before = text.substr(0, at);
    const auto after = text.substr(at + size);
    return after.empty() || after.starts_with("..") || after.starts_with("\u2026") ||
           before.ends_with("..") || before.ends_with("\u2026");
}

}  // namespace

std::string basic_credentials(const PoolUrl& url) {
    return base64(user_and_worker(url) + ":" + url.password);
}

Secrets::Secrets(const PoolUrl& url, std::string_view proxy_password) {
    for (const auto password : {std::string_view{url.password}, proxy_password}) {
        add(password);
        if (password.size() >= distinctive_bytes) {
            add(base64(password));
            add(to_hex(bytes_of(password)));
        }
    }
    if (url.protocol != Protocol::getwork) {
        return;
    }
    if (!url.password.empty()) {
        add(basic_credentials(url));
    }
    // Any part of the path or its query may be the access key.
    add(url.path);
    for (std::string_view rest = url.path; !rest.empty();) {
        const auto part = rest.substr(0, rest.find_first_of("/?&="));
        if (part.size() >= distinctive_bytes) {
            add(part);
        }
        rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    }
}

void Secrets::add(std::string_view secret) {
    if (secret.empty()) {
        return;
    }
    for (const auto& decoded : decodings_of(secret)) {
        const auto form = comparable(decoded.text);
        if (form.size() < piece_bytes) {
            short_secrets_.insert(form);
            continue;
        }
        for (std::size_t at = 0; at + piece_bytes <= form.size(); ++at) {
            pieces_.insert(form.substr(at, piece_bytes));
        }
        for (auto size = distinctive_bytes; size < piece_bytes; ++size) {
            ends_.insert({form.substr(0, size), form.substr(form.size() - size)});
        }
    }
}

bool Secrets::is_secret(std::string_view text, std::size_t at, std::size_t size) const {
    const auto part = text.substr(at, size);
    return pieces_.contains(part) || (ends_.contains(part) && is_at_a_cut(text, at, size)) ||
           (short_secrets_.contains(part) && (size >= distinctive_bytes || is_whole_word(text, at, size)));
}

std::vector<bool> Secrets::find_in(std::string_view words) const {
    std::vector<bool> secret(words.size());
    for (const auto& [decoded, origins] : decodings_of(words)) {
        const auto text = comparable(decoded);
        for (std::size_t at = 0; at < text.size(); ++at) {
            for (std::size_t size = 1; size <= std::min(piece_bytes, text.size() - at); ++size) {
                if (is_secret(text, at, size)) {
                    std::fill(secret.begin() + static_cast<std::ptrdiff_t>(origins[at]),
                              secret.begin() + static_cast<std::ptrdiff_t>(origins[at + size]), true);
                }
            }
        }
    }
    return secret;
}

std::string Secrets::quote(std::string_view words) const {
    const auto secret = find_in(words.substr(0, max_searched_bytes));
    std::string quoted;
    std::size_t at = 0;
    for (; at < secret.size() && (secret[at] || quoted.size() < max_quoted_bytes); ++at) {
        if (!secret[at]) {
            quoted += words[at];
        } else if (at == 0 || !secret[at - 1]) {
            quoted += "***";
        }
    }
    return at < words.size() ? quoted + "..." : quoted;
}

}  // namespace adit::pools
