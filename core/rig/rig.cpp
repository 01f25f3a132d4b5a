#include "rig/rig.hpp"

#include "rig/text.hpp"

#include <fnmatch.h>

namespace adit::rig {
namespace {

bool fits(const std::string& pattern, const std::string& text) {
    // Brackets are common in the names of cards, so they stand for themselves.
    std::string escaped;
    for (const char c : pattern) {
        if (c == '[' || c == '\\') {
            escaped += '\\';
        }
        escaped += c;
    }
    return pattern.empty() || fnmatch(escaped.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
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

}  // namespace adit::rig
