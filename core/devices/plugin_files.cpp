#include "devices/plugin_files.hpp"

#include "base/log.hpp"
#include "os/paths.hpp"
#include "os/shared_library.hpp"
#include "rig_file/settings.hpp"

#include <algorithm>

namespace adit::devices {
namespace {

namespace fs = std::filesystem;

/// Appends the folder's plugins in order of name, but for those that are listed already.
std::error_code add_plugins_in(const fs::path& folder, std::vector<fs::path>& files) {
    std::error_code failure;
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator(folder, failure)) {
        const fs::path file = fs::canonical(folder) / entry.path().filename();
        if (file.extension() == os::shared_library_extension &&
            std::ranges::find(files, file) == files.end()) {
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
            throw rig_file::Error(fmt::format("plugin folder {}: {}", folder.string(), failure.message()));
        }
    }
    for (const fs::path& folder : {os::user_plugin_folder(), installed_plugin_folder()}) {
        const auto failure = add_plugins_in(folder, files);
        if (failure && failure != std::errc::no_such_file_or_directory) {
            log::warning("plugin folder {}: {}", folder.string(), failure.message());
        }
    }
    return files;
}

std::string why_refused(const fs::path& file) {
    try {
        const std::string reason = os::why_not_private(file);
        return reason.empty() ? reason : "it is refused, since " + reason;
    } catch (const std::system_error& failure) {
        return "it cannot be loaded: " + failure.code().message();
    }
}

fs::path installed_plugin_folder() {
    return os::program_folder().parent_path() / ADIT_PLUGIN_SUBDIR;
}

}  // namespace adit::devices
