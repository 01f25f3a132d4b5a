#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

namespace adit::console {

/// A set of rotating files, written by a thread of its own so that a slow disk holds nobody up. Lines that
/// cannot be written are lost. Destruction waits for those that are queued.
class LogFile {
public:
    /// on_failure runs on that thread, once for each spell in which the file cannot be written.
    LogFile(const std::filesystem::path& path, std::uint64_t max_bytes, std::size_t max_files,
            std::function<void(std::string_view reason)> on_failure);
    ~LogFile();

    /// Adds the line end.
    void write(std::string_view line);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace adit::console
