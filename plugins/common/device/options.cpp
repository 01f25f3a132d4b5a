#include "common/device/options.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace adit::gpu {
namespace {

constexpr std::uintmax_t most_kernel_file_bytes = 64 << 20;

// Drivers are not told an image's size, and would read past the end of a binary that was cut short.
bool is_truncated_elf(const std::string& content) {
    if (!content.starts_with(ELFMAG)) {
        return false;
    }
    Elf64_Ehdr header{};
    std::memcpy(&header, content.data(), std::min(sizeof header, content.size()));
    const auto ends_outside = [&](u64 offset, u64 bytes) {
        return offset > content.size() || bytes > content.size() - offset;
    };
    return content.size() < sizeof header ||
           ends_outside(header.e_shoff, u64{header.e_shnum} * header.e_shentsize) ||
           ends_outside(header.e_phoff, u64{header.e_phnum} * header.e_phentsize);
}

}  // namespace

u32 bounded_integer(const sdk::Options& options, const adit_option_info& option,
                    std::optional<std::int64_t> fallback) {
    const std::int64_t value = options.integer(option.name, fallback.value_or(option.minimum));
    if (value < option.minimum || value > option.maximum) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, std::string(option.name) + " is " +
                                                    std::to_string(option.minimum) + " to " +
                                                    std::to_string(option.maximum));
    }
    return static_cast<u32>(value);
}

std::optional<std::string> read_kernel_file(const sdk::Options& options) {
    const std::string path = options.text(kernel_file_option.name);
    if (path.empty()) {
        return std::nullopt;
    }
    const auto refusal = [&](const std::string& cause) {
        return sdk::Error(ADIT_INVALID_ARGUMENT, "kernel_file " + path + ": " + cause);
    };
    if (!options.text(architecture_option(nullptr).name).empty()) {
        throw refusal("an architecture cannot be forced as well");
    }
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        throw refusal(error.message());
    }
    if (size == 0 || size > most_kernel_file_bytes) {
        throw refusal(size == 0 ? "it is empty" : "it is larger than 64 MiB");
    }
    std::string content(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size))) {
        throw refusal("it cannot be read");
    }
    if (is_truncated_elf(content)) {
        throw refusal("it is cut short");
    }
    return content;
}

}  // namespace adit::gpu
