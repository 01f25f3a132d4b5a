// One value of a rig file, and the messages that point to it.
#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adit::rig_file {

/// A YAML node with its place in the file, so that a message can say where a mistake is. Each reader throws
/// Error if the node is of the wrong kind.
struct Field {
    const std::filesystem::path& file;
    const YAML::Node node;  ///< It is const because assigning to a YAML::Node would change the tree.
    int line = 1;           ///< The line of its key, if it has one.
    std::string key;        ///< As written, if its parent is a map.
    std::string place;      ///< Such as "pools[0].url". It is empty for the root.

    /// Returns the file and line, such as "rig.yaml:12".
    std::string origin() const;

    /// Returns the value with each ${NAME} replaced. It may be empty, and keeps its spaces.
    std::string exact_text() const;

    /// Works as exact_text(), but trims the value and refuses an empty one.
    std::string text() const;

    /// Returns a list's items. A single value counts as a list of one.
    std::vector<Field> items() const;

    /// Returns a map's entries.
    std::vector<Field> entries() const;

    /// Returns the entry with this key in any letter case, if this is a map that has one.
    std::optional<Field> find(std::string_view name) const;

    /// Throws Error, with a message such as "rig.yaml:12: pools[0].url: problem".
    [[noreturn]] void fail(const std::string& problem) const { fail_at(*this, problem); }

    /// Throws Error for a wrong key of this map. The message has the entry's line, but leaves its key out.
    [[noreturn]] void fail_at(const Field& entry, const std::string& problem) const;
};

/// Joins a file and a line, as in "rig.yaml:12".
std::string origin_of(const std::filesystem::path& file, int line);

/// Quotes the first word of the text for a message. It leaves the rest out, because a slip such as
/// "password:secret" joins a password to its key.
std::string quoted_word(std::string_view text);

}  // namespace adit::rig_file
