#include "devices/folders.hpp"

#include "base/log.hpp"
#include "os/paths.hpp"
#include "rig_file/settings.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <cstdlib>

namespace adit::devices {
namespace {

namespace fs = std::filesystem;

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

struct Refusal {
    std::string reason;
};

/// Others can add to a sticky folder such as /tmp, but can replace nothing in it.
enum class Sticky { refused, allowed };

/// Judges a link itself, not what it leads to.
void require_private(const fs::path& path, Sticky sticky) {
    struct stat facts{};
    if (lstat(path.c_str(), &facts) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    if (facts.st_uid != 0 && facts.st_uid != geteuid()) {
        throw Refusal{fmt::format("{} belongs to user {}, who is neither root nor you (chown it)",
                                  path.string(), facts.st_uid)};
    }
    const bool excused = S_ISLNK(facts.st_mode) || (sticky == Sticky::allowed && S_ISDIR(facts.st_mode) &&
                                                    (facts.st_mode & S_ISVTX) != 0);
    if ((facts.st_mode & S_IWOTH) != 0 && !excused) {
        throw Refusal{
            fmt::format("{} is world-writable ({})", path.string(),
                        (facts.st_mode & S_ISVTX) != 0 ? "use a folder of your own" : "chmod o-w it")};
    }
}

/// Whoever can change a folder above the program can replace the program, so those need no check.
void require_private_way(const fs::path& path) {
    const fs::path& program = os::program_folder();
    fs::path reached;
    for (const fs::path& name : path) {
        const fs::path next = (reached / name).lexically_normal();
        if (std::ranges::mismatch(next, program).in1 != next.end() && name != ".." && name != ".") {
            require_private(next, Sticky::allowed);
        }
        if (fs::is_symlink(next)) {
            require_private_way(reached / fs::read_symlink(next));
        }
        reached = fs::canonical(next);
    }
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
        const fs::path named = fs::absolute(file);
        // This comes first, since it fails for links that lead in a circle.
        const fs::path real = fs::canonical(named);
        for (const fs::path& folder : {fs::canonical(named.parent_path()), real.parent_path()}) {
            require_private(folder, Sticky::refused);
        }
        require_private_way(named);
    } catch (const Refusal& refusal) {
        return "it is refused, since " + refusal.reason;
    } catch (const std::system_error& failure) {
        return "it cannot be loaded: " + failure.code().message();
    }
    return {};
}

fs::path installed_plugin_folder() {
    return os::program_folder().parent_path() / ADIT_PLUGIN_SUBDIR;
}

fs::path path_for_children(const os::Descriptor& file) {
    return "/proc" / fs::read_symlink("/proc/self") / "fd" / std::to_string(file.number());
}

}  // namespace adit::devices
