#pragma once

#include "rig_file/document.hpp"

#include <optional>
#include <string_view>

namespace adit::rig_file {

/// A node with its place in the file, so that a mistake in it can say where it is. The file's name and
/// the node must outlive it. Whatever finds the wrong kind of node throws Error.
class Field {
public:
    Field(const std::filesystem::path& file, const Node& node, std::string path = {})
        : file_(&file), node_(&node), path_(std::move(path)) {}

    const std::filesystem::path& file() const { return *file_; }
    const Node& node() const { return *node_; }
    std::string origin() const { return origin_of(*file_, node_->line); }

    /// With ${NAME} replaced. It may be empty, and keeps its spaces.
    std::string exact_text() const;

    /// As exact_text(), but trimmed and never empty.
    std::string text() const;

    /// A list's items. A single value counts as a list of one.
    std::vector<Field> items() const;

    /// A map's values, whose nodes hold the keys.
    std::vector<Field> entries() const;

    /// The entry with this lower-case key, if this is a map that has one.
    std::optional<Field> find(std::string_view key) const;

    /// Throws Error: "rig.yaml:12: pools[0].url: problem".
    [[noreturn]] void fail(const std::string& problem) const;

    /// For a mistake in the key of an entry, which is given with the path of this map and the entry's line.
    [[noreturn]] void fail_at(const Field& entry, const std::string& problem) const;

private:
    const std::filesystem::path* file_;
    const Node* node_;
    std::string path_;
};

/// What to write in a file for a field to read as this text.
std::string escape_variables(std::string text);

}  // namespace adit::rig_file
