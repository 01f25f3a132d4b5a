// Which devices a rule is about.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adit::rig_file {

struct DeviceTraits {
    std::string vendor;
    std::string name;
    std::string pci;
    std::string uuid;
    std::string backend;
    std::uint64_t memory_bytes = 0;  ///< Zero if it is not known.
};

/// A value fits if it fits any one of these patterns, or if there is none. * and ? are wildcards.
struct Patterns {
    Patterns() = default;
    Patterns(const std::string& pattern) : any_of(pattern.empty() ? 0 : 1, pattern) {}
    Patterns(const char* pattern) : Patterns(std::string(pattern)) {}

    bool empty() const { return any_of.empty(); }
    bool operator==(const Patterns&) const = default;

    std::vector<std::string> any_of;
};

/// A rule's `match`. Memory is in GB as on the card's box, which is a little more than its driver reports.
struct DeviceMatch {
    Patterns vendor{};
    Patterns name{};
    Patterns pci{};
    Patterns uuid{};
    Patterns backend{};
    std::vector<std::uint64_t> memory{};
    std::optional<std::uint64_t> min_memory{};
    std::optional<std::uint64_t> max_memory{};

    bool asks_for_memory() const { return !memory.empty() || min_memory || max_memory; }
    bool operator==(const DeviceMatch&) const = default;
};

/// Returns whether the device fits all that is asked, in any letter case.
bool matches(const DeviceMatch& match, const DeviceTraits& device);

/// Returns a PCI address as the kernel writes it, or nothing if the text is not one. It also takes the forms
/// that lspci and nvidia-smi print.
std::optional<std::string> parse_pci_address(std::string_view text);

}  // namespace adit::rig_file
