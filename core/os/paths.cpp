#include "os/paths.hpp"

#include <cstdlib>

namespace adit::os {
namespace {

namespace fs = std::filesystem;

/// A relative value counts as unset, as the XDG specification says. That also keeps the working directory
/// out.
fs::path absolute_from_environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? value : "";
}

fs::path user_folder(const char* variable, const char* below_home, const char* name) {
    if (const fs::path set = absolute_from_environment(variable); !set.empty()) {
        return set / name;
    }
    const fs::path home = absolute_from_environment("HOME");
    return home.empty() ? home : home / below_home / name;
}

}  // namespace

const fs::path& program_folder() {
    static const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    return folder;
}

fs::path cache_folder() {
    return user_folder("XDG_CACHE_HOME", ".cache", "adit");
}

fs::path user_plugin_folder() {
    return user_folder("XDG_DATA_HOME", ".local/share", "adit/plugins");
}

}  // namespace adit::os
