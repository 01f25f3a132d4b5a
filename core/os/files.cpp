#include "os/files.hpp"

#include "os/open_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace adit::os {
namespace {

bool is_program(const std::filesystem::path& file) {
    std::error_code unreachable;
    return std::filesystem::is_regular_file(file, unreachable) && access(file.c_str(), X_OK) == 0;
}

}  // namespace

void create_file(const std::filesystem::path& file, std::string_view text, bool is_private) {
    const std::string action = "write " + file.string();
    const Descriptor opened(
        checked(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0644),
                action.c_str()));
    while (!text.empty()) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(opened.number(), text.data(), text.size()));
        if (written < 0) {
            const int cause = errno;
            unlink(file.c_str());
            throw std::system_error(cause, std::generic_category(), action);
        }
        text.remove_prefix(static_cast<std::size_t>(written));
    }
}

bool can_read_and_write(const std::filesystem::path& path) {
    return access(path.c_str(), R_OK | W_OK) == 0;
}

bool can_run(const std::string& program) {
    if (program.find('/') != std::string::npos) {
        return is_program(program);
    }
    const char* path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (is_program(std::filesystem::path(folder) / program)) {
            return true;
        }
    }
    return false;
}

}  // namespace adit::os
