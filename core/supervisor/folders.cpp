#include "supervisor/folders.hpp"

#include "console/log.hpp"
#include "rig/rig.hpp"

#include <algorithm>
#include <cstdlib>

namespace adit::supervisor {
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

std::error_code add_plugins_in(const fs::path& folder, std::vector<fs::path>& files) {
    std::error_code failure;
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator(folder, failure)) {
        const fs::path file = fs::canonical(folder) / entry.path().filename();
        if (file.extension() == ".so" && std::ranges::find(files, file) == files.end()) {
            found.push_back(file);
        }
    }
    std::ranges::sort(found);
    files.insert(files.end(), found.begin(), found.end());
    return failure;
}

}  // namespace

std::vector<fs::path> plugin_files(const std::vector<fs::path>& named_folders) {
    std::vector<fs::path> files;
    for (const fs::path& folder : named_folders) {
        if (const auto failure = add_plugins_in(folder, files)) {
            throw rig::Error(fmt::format("plugin folder {}: {}", folder.string(), failure.message()));
        }
    }
    for (const fs::path& folder :
         {user_folder("XDG_DATA_HOME", ".local/share", "adit/plugins"), installed_plugin_folder()}) {
        const auto failure = add_plugins_in(folder, files);
        if (failure && failure != std::errc::no_such_file_or_directory) {
            console::warning("plugin folder {}: {}", folder.string(), failure.message());
        }
    }
    return files;
}

fs::path installed_plugin_folder() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / ADIT_PLUGIN_SUBDIR;
}

fs::path cache_folder() {
    return user_folder("XDG_CACHE_HOME", ".cache", "adit");
}

}  // namespace adit::supervisor
