#pragma once

#include <cstdio>
#include <filesystem>

namespace adit::os {

/// Returns whether the path still names this open file. It does not once the file is moved or deleted.
/// std::filesystem::equivalent() cannot tell, because it takes only paths.
bool is_same_file(std::FILE* file, const std::filesystem::path& path);

}  // namespace adit::os
