// Making a file, and asking what this user may do with one.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace adit::os {

/// Writes a file where there is none, not even a link. Only its owner can read a private one. Throws
/// std::system_error, and then leaves no file of its own behind.
void create_file(const std::filesystem::path& file, std::string_view text, bool is_private);

bool can_read_and_write(const std::filesystem::path& path);

/// Whether a ChildProcess could start this program. A name without a folder is looked for on PATH.
bool can_run(const std::string& program);

}  // namespace adit::os
