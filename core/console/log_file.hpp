#pragma once

#include "console/queued_output.hpp"

#include <filesystem>

namespace adit::console {

struct LogFileSettings {
    std::filesystem::path path;
    std::uint64_t max_bytes = 0;
    std::size_t max_files = 0;

    bool operator==(const LogFileSettings&) const = default;
};

/// Writes to a set of rotating files. It makes the file and its folder again when they have been deleted or
/// moved. on_failure is called once for each spell in which the file cannot be written.
QueuedOutput::Writer log_file_writer(const LogFileSettings& settings,
                                     std::function<void(std::string_view reason)> on_failure);

}  // namespace adit::console
