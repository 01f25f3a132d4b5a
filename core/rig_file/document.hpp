// A YAML file as a tree of text that knows its lines.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace adit::rig_file {

// These hold both for the file as written and with each alias replaced by what it stands for.
inline constexpr std::size_t max_file_bytes = 256 * 1024;
inline constexpr std::size_t max_nesting = 16;
inline constexpr std::size_t max_nodes = 10'000;

struct Node {
    enum class Kind { nothing, text, list, map };

    Kind kind = Kind::nothing;
    int line = 1;     ///< of its key, if it has one
    std::string key;  ///< as written, if its parent is a map
    std::string text;
    std::vector<Node> children;
};

/// Resolves aliases and merge keys, and refuses a key that is given twice in any letter case. Throws Error.
Node read_document(const std::filesystem::path& path);

/// "rig.yaml:12"
std::string origin_of(const std::filesystem::path& path, int line);

}  // namespace adit::rig_file
