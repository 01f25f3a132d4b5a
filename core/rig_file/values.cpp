#include "rig_file/values.hpp"

#include "base/hash.hpp"
#include "rig_file/nearest.hpp"
#include "rig_file/text.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>

namespace adit::rig_file {

Node text_node(std::string text) {
    return {.kind = text.empty() ? Node::Kind::nothing : Node::Kind::text, .text = std::move(text)};
}

namespace values {
namespace {

const std::string mask = "********";

bool made_of(std::string_view text, std::string_view symbols) {
    return std::ranges::all_of(
        text, [&](char c) { return is_alphanumeric(c) || symbols.find(c) != std::string_view::npos; });
}

/// The first name of a value is the one shown.
template <class T>
ValueType<T> choice(const std::vector<std::pair<std::string, T>>& choices) {
    using Choice = std::pair<std::string, T>;
    const auto read = [choices](const Field& field) {
        const std::string word = lower_case(field.text());
        if (const auto found = std::ranges::find(choices, word, &Choice::first); found != choices.end()) {
            return found->second;
        }
        std::vector<std::string> names;
        names.reserve(choices.size());
        for (const auto& [name, value] : choices) {
            names.push_back(name);
        }
        field.fail(quoted_word(word) + " is not one of " + joined(names) + "; did you mean '" +
                   nearest(word, names) + "'?");
    };
    return {read, [choices](T value) {
                return text_node(std::ranges::find(choices, value, &Choice::second)->first);
            }};
}

std::filesystem::path read_path(const Field& field) {
    const std::string text = field.text();
    if (text.starts_with('~')) {
        field.fail("~ is the shell's shorthand: write ${HOME}");
    }
    return (std::filesystem::absolute(field.file()).parent_path() / text).lexically_normal();
}

std::string read_existing_file(const Field& field) {
    const std::filesystem::path file = read_path(field);
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error) || !std::ifstream(file)) {
        field.fail(file.string() + " is not a file that can be read");
    }
    return file.string();
}

pools::PoolUrl read_pool_url(const Field& field) {
    try {
        return pools::parse_pool_url(field.text());
    } catch (const pools::UrlError& error) {
        field.fail(error.what());
    }
}

/// A hosted node's path is its access key. A stratum URL holds its path decoded, so that is escaped again.
Node show_pool_url(const pools::PoolUrl& url) {
    std::string text = display_name(url);
    if (url.protocol == pools::Protocol::getwork && url.path.size() > 1) {
        return text_node(text + "/" + mask);
    }
    for (const char c : url.path) {
        if (c == '@' || c == '%' || c == ' ' || c == '#') {
            text += "%" + short_hex(static_cast<unsigned char>(c));
        } else {
            text += c;
        }
    }
    return text_node(text);
}

/// Past its scheme a proxy's URL is written as a pool's, except that a dot in the user means nothing.
net::Socks5Proxy read_proxy(const Field& field) {
    const std::string expected = "expected socks5://[user:password@]host:port";
    const std::string text = field.text();
    const std::size_t scheme_end = text.find("://");
    const std::string scheme = lower_case(text.substr(0, scheme_end));
    if (scheme_end == std::string::npos || (scheme != "socks5" && scheme != "socks5h")) {
        field.fail(expected);
    }
    pools::PoolUrl url;
    try {
        url = pools::parse_proxy_address(text.substr(scheme_end + 3));
    } catch (const pools::UrlError&) {
        field.fail(expected);
    }
    if (!url.path.empty()) {
        field.fail(expected);
    }
    const std::string user = pools::user_and_worker(url);
    constexpr std::size_t longest = 255;
    if (user.size() > longest || url.password.size() > longest) {
        field.fail("SOCKS5 allows a user and a password of at most 255 bytes each");
    }
    return {.host = url.host, .port = url.port, .user = user, .password = url.password};
}

Node show_proxy(const net::Socks5Proxy& proxy) {
    const bool has_login = !proxy.user.empty() || !proxy.password.empty();
    return text_node("socks5://" + (has_login ? proxy.user + ":" + mask + "@" : "") +
                     pools::authority(proxy.host, proxy.port));
}

std::string read_host(const Field& field) {
    const auto name = pools::parse_host(field.text());
    if (!name) {
        field.fail("expected a host's name or address, without a scheme, port or wildcard");
    }
    return *name;
}

/// Takes all that `openssl x509 -fingerprint -sha256` prints, or only the digits.
Hash256 read_fingerprint(const Field& field) {
    std::string digits = lower_case(field.text());
    std::erase_if(digits, [](char c) { return c == ':' || c == ' '; });
    for (const std::string_view label : {"sha256", "fingerprint="}) {
        if (digits.starts_with(label)) {
            digits.erase(0, label.size());
        }
    }
    const auto hash = parse_hash(digits);
    if (!hash) {
        field.fail("expected the certificate's SHA-256: 64 hex digits, with or without colons");
    }
    return *hash;
}

std::string read_pci_pattern(const Field& field) {
    std::string address = lower_case(field.text());
    if (address.find_first_of("*?") != std::string::npos) {
        return address;
    }
    const auto whole = parse_pci_address(address);
    if (!whole) {
        field.fail("expected a PCI address such as 0000:03:00.0");
    }
    return *whole;
}

std::string read_token(const Field& field) {
    constexpr std::size_t shortest = 16;
    std::string secret = field.text();
    if (secret.size() < shortest || std::ranges::any_of(secret, [](char c) { return c <= ' ' || c > '~'; })) {
        field.fail("needs at least 16 ASCII characters and no spaces: `openssl rand -hex 16` makes one");
    }
    return secret;
}

Endpoint read_endpoint(const Field& field) {
    const std::string text = field.text();
    try {
        return parse_bind(text);
    } catch (const Error& error) {
        field.fail(error.what());
    }
}

std::vector<std::string> read_command(const Field& field) {
    if (field.node().kind == Node::Kind::text && field.text().find(' ') != std::string::npos) {
        field.fail("no shell runs it, so write it as a list: [program, argument, ...]");
    }
    std::vector<std::string> words;
    for (const Field& item : field.items()) {
        if (!words.empty()) {
            words.push_back(item.exact_text());
        } else if (item.text().find('/') != std::string::npos) {
            words.push_back(read_path(item).string());
        } else {
            words.push_back(item.text());
        }
    }
    return words;
}

Node show_command(std::vector<std::string> words) {
    for (std::size_t i = 1; i < words.size(); ++i) {
        words[i] = mask;
    }
    return list_of(text()).show(words);
}

std::vector<Setting> read_options(const Field& field) {
    std::vector<Setting> settings;
    for (const Field& entry : field.entries()) {
        const std::string& key = entry.node().key;
        if (key.empty() || !made_of(key, "_-.")) {
            field.fail_at(entry, quoted_word(key) + " is no option's name: expected name: value");
        }
        settings.push_back({.key = lower_case(key), .value = entry.text(), .origin = entry.origin()});
    }
    return settings;
}

Node show_options(const std::vector<Setting>& settings) {
    Node map{.kind = settings.empty() ? Node::Kind::nothing : Node::Kind::map};
    for (const Setting& setting : settings) {
        map.children.push_back({.kind = Node::Kind::text, .key = setting.key, .text = setting.value});
    }
    return map;
}

}  // namespace

ValueType<std::string> text() {
    return {&Field::text, text_node};
}

ValueType<std::string> password() {
    return {&Field::exact_text,
            [](const std::string& secret) { return text_node(secret.empty() ? "" : mask); }};
}

ValueType<std::string> token() {
    return {read_token, password().show};
}

ValueType<bool> boolean() {
    return choice<bool>(
        {{"true", true}, {"false", false}, {"yes", true}, {"no", false}, {"on", true}, {"off", false}});
}

ValueType<algorithms::Algorithm> algorithm() {
    std::vector<std::pair<std::string, algorithms::Algorithm>> choices;
    choices.reserve(algorithms::table().size());
    for (const algorithms::Row& row : algorithms::table()) {
        choices.emplace_back(row.name, algorithms::Algorithm(row));
    }
    return choice(choices);
}

ValueType<log::Level> log_level() {
    return choice<log::Level>({{"debug", log::Level::debug},
                               {"info", log::Level::info},
                               {"warning", log::Level::warning},
                               {"error", log::Level::error}});
}

ValueType<bool> log_format() {
    return choice<bool>({{"text", false}, {"json", true}});
}

ValueType<std::filesystem::path> path() {
    return {read_path, [](const std::filesystem::path& value) { return text_node(value.string()); }};
}

ValueType<std::string> existing_file() {
    return {read_existing_file, text_node};
}

ValueType<pools::PoolUrl> pool_url() {
    return {read_pool_url, show_pool_url};
}

ValueType<net::Socks5Proxy> proxy() {
    return {read_proxy, show_proxy};
}

ValueType<std::string> host() {
    return {read_host, text_node};
}

ValueType<Endpoint> endpoint() {
    return {read_endpoint,
            [](const Endpoint& value) { return text_node(pools::authority(value.host, value.port)); }};
}

ValueType<std::vector<std::string>> command() {
    return {read_command, show_command};
}

ValueType<Hash256> fingerprint() {
    return {read_fingerprint, [](const Hash256& hash) { return text_node(to_hex(hash)); }};
}

ValueType<std::string> pci_pattern() {
    return {read_pci_pattern, text_node};
}

ValueType<Setting> backend() {
    return {[](const Field& field) {
                return Setting{.key = "backend", .value = lower_case(field.text()), .origin = field.origin()};
            },
            [](const Setting& setting) { return text_node(setting.value); }};
}

ValueType<std::vector<Setting>> options() {
    return {read_options, show_options};
}

}  // namespace values
}  // namespace adit::rig_file
