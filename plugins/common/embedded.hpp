// Files that adit_embed_files() puts into a plugin.
#pragma once

#include <span>
#include <string_view>

namespace adit::gpu {

struct EmbeddedFile {
    std::string_view name;     ///< The name, without its folder.
    std::string_view content;  ///< It is 64-byte aligned, and a zero byte follows it.
};

/// Lists the files in the order in which they were given to adit_embed_files().
std::span<const EmbeddedFile> embedded_files();

/// Returns a file's content, which is empty if the build has no such file.
inline std::string_view embedded(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name == name) {
            return file.content;
        }
    }
    return {};
}

}  // namespace adit::gpu
