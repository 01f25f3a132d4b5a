// Reads a rig file's YAML, and knows nothing of its keys.
#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>

namespace adit::rig_file {

// These limits hold both for the file as written and with each alias replaced by what it stands for.
inline constexpr std::size_t max_file_bytes = 256 * 1024;
inline constexpr std::size_t max_nesting = 16;
inline constexpr std::size_t max_nodes = 10'000;

/// Returns the file's tree with its merge keys applied. Every key in it is text, and occurs once in its map
/// in any letter case. Throws Error, also for an empty file.
YAML::Node read_document(const std::filesystem::path& path);

}  // namespace adit::rig_file
