#pragma once

#include <adit/plugin.h>

#include <filesystem>
#include <stdexcept>

namespace adit::worker {

/// Says what is wrong with the file, without naming it.
class LoadError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Binds the library at once and never unloads it. The table has every field of this ABI major set.
const adit_plugin& load_plugin(const std::filesystem::path& path);

}  // namespace adit::worker
