#include "rig_file/match.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cctype>
#include <functional>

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
    return matched.back();
}

/// Tools print one UUID with or without hyphens and a "GPU-" in front.
std::string bare_uuid(const std::string& uuid) {
    std::string bare = lower_case(uuid);
    std::erase(bare, '-');
    return bare.starts_with("gpu") && bare.size() > 3 ? bare.substr(3) : bare;
}

template <class Form = std::identity>
bool fits_any(const Patterns& patterns, const std::string& value, Form form = {}) {
    return patterns.empty() || std::ranges::any_of(patterns.any_of, [&](const std::string& pattern) {
               return fits(form(pattern), form(value));
           });
}

bool has_memory(const DeviceMatch& match, std::uint64_t bytes) {
    // Drivers report up to some hundred MiB less than the size on the box, so this rounds up.
    constexpr std::uint64_t gibibyte = 1U << 30U;
    const std::uint64_t size = (bytes + gibibyte * 15 / 16) / gibibyte;
    return bytes > 0 && (match.memory.empty() || std::ranges::count(match.memory, size) > 0) &&
           size >= match.min_memory.value_or(size) && size <= match.max_memory.value_or(size);
}

}  // namespace

bool matches(const DeviceMatch& match, const DeviceTraits& device) {
    return fits_any(match.vendor, device.vendor) && fits_any(match.name, device.name) &&
           fits_any(match.pci, device.pci) && fits_any(match.uuid, device.uuid, bare_uuid) &&
           fits_any(match.backend, device.backend) &&
           (!match.asks_for_memory() || has_memory(match, device.memory_bytes));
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

}  // namespace adit::rig_file
