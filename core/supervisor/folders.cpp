#include "supervisor/folders.hpp"

#include "console/log.hpp"
#include "rig/rig.hpp"

#include <sys/stat.h>
#include <unistd.h>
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

/// Where the program was at its start. An upgrade may move that folder aside and put a new one in its place.
const fs::path& program_folder() {
    static const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    return folder;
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
    const fs::path& program = program_folder();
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
    return program_folder().parent_path() / ADIT_PLUGIN_SUBDIR;
}

fs::path path_for_children(const worker::Descriptor& file) {
    return "/proc" / fs::read_symlink("/proc/self") / "fd" / std::to_string(file.number());
}

fs::path cache_folder() {
    return user_folder("XDG_CACHE_HOME", ".cache", "adit");
}

}  // namespace adit::supervisor
