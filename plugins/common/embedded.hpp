// Files that adit_embed_files() puts into a plugin.
#pragma once

#include <span>
#include <string_view>

namespace adit::gpu {

struct EmbeddedFile {
    std::string_view name;     ///< without its folder
    std::string_view content;  ///< 64-byte aligned, and followed by a zero byte
};

/// In the order that they were given.
std::span<const EmbeddedFile> embedded_files();

/// Empty if the build has no such file.
inline std::string_view embedded(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name == name) {
            return file.content;
        }
    }
    return {};
}

}  // namespace adit::gpu
