#include "rig_file/settings.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace adit::rig_file {
namespace {

/// Only * and ? are wildcards. Brackets are common in the names of cards, so they stand for themselves.
bool fits(const std::string& pattern, const std::string& value) {
    const std::string text = lower_case(value);
    // matched[n] says whether the pattern so far matches the first n characters of the text.
    std::vector<bool> matched(text.size() + 1);
    matched[0] = true;
    for (const char wanted : lower_case(pattern)) {
        if (wanted == '*') {
            std::fill(std::find(matched.begin(), matched.end(), true), matched.end(), true);
            continue;
        }
        for (std::size_t n = text.size(); n > 0; --n) {
            matched[n] = matched[n - 1] && (wanted == '?' || wanted == text[n - 1]);
        }
        matched[0] = false;
    }
    return pattern.empty() || matched.back();
}

/// Tools print one UUID with or without hyphens and a "GPU-" in front.
std::string bare_uuid(const std::string& uuid) {
    std::string bare = lower_case(uuid);
    std::erase(bare, '-');
    return bare.starts_with("gpu") && bare.size() > 3 ? bare.substr(3) : bare;
}

}  // namespace

bool matches(const DeviceTraits& pattern, const DeviceTraits& device) {
    return fits(pattern.vendor, device.vendor) && fits(pattern.name, device.name) &&
           fits(pattern.pci, device.pci) && fits(bare_uuid(pattern.uuid), bare_uuid(device.uuid)) &&
           fits(pattern.backend, device.backend);
}

std::optional<std::string> parse_pci_address(std::string_view text) {
    const std::string address = lower_case(text);
    std::string shape = address;
    std::ranges::replace_if(shape, [](unsigned char c) { return std::isxdigit(c) != 0; }, '0');
    // lspci leaves the domain out, and nvidia-smi gives it eight digits.
    if (shape == "00:00.0") {
        return "0000:" + address;
    }
    if (shape == "00000000:00:00.0" && address.starts_with("0000")) {
        return address.substr(4);
    }
    return shape == "0000:00:00.0" || shape == "00000:00:00.0" ? std::optional(address) : std::nullopt;
}

Endpoint parse_bind(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const bool bare = colon == std::string_view::npos;
    const std::string_view host_text = bare ? "127.0.0.1" : text.substr(0, colon);
    const auto host = pools::parse_host(host_text);
    const auto port = parse_number<std::uint16_t>(text.substr(bare ? 0 : colon + 1));
    if (!host || !port || (host->find(':') != std::string::npos && !host_text.starts_with('['))) {
        throw Error("expected a port, or a host and port such as 127.0.0.1:4067 or [::1]:4067");
    }
    return {.host = *host, .port = *port};
}

}  // namespace adit::rig_file
