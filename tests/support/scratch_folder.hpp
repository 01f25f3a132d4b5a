#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace adit::test {

/// A new temporary folder, removed with all in it on destruction.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

    /// Makes any folders on the way, and returns the file's whole path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

/// Empty if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

}  // namespace adit::test
