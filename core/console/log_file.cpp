#include "console/log_file.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <sys/stat.h>

#include <optional>
#include <utility>

namespace adit::console {
namespace {

using Clock = std::chrono::steady_clock;
using FileStatus = struct stat;

constexpr std::chrono::seconds retry_delay(1);

class LogFile {
public:
    LogFile(LogFileSettings settings, std::function<void(std::string_view)> on_failure)
        : settings_(std::move(settings)), on_failure_(std::move(on_failure)) {}

    bool write(std::string_view line) {
        if (failed_at_ && Clock::now() < *failed_at_ + retry_delay) {
            return false;
        }
        try {
            if (!file_ || !is_at_its_path()) {
                open();
            }
            file_->log({"", spdlog::level::info, {line.data(), line.size()}});
            file_->flush();
            failed_at_.reset();
            return true;
        } catch (const spdlog::spdlog_ex& failure) {
            // A failure may have left spdlog's sink without a file.
            file_.reset();
            if (!std::exchange(failed_at_, Clock::now())) {
                on_failure_(failure.what());
            }
            return false;
        }
    }

private:
    void open() {
        spdlog::file_event_handlers handlers;
        handlers.after_open = [this](const std::string& /*name*/, std::FILE* file) {
            fstat(fileno(file), &opened_);
        };
        file_.emplace(settings_.path.string(), settings_.max_bytes, settings_.max_files, false, handlers);
        file_->set_formatter(
            std::make_unique<spdlog::pattern_formatter>("%v", spdlog::pattern_time_type::utc, ""));
    }

    bool is_at_its_path() const {
        FileStatus found{};
        return stat(settings_.path.c_str(), &found) == 0 && found.st_dev == opened_.st_dev &&
               found.st_ino == opened_.st_ino;
    }

    const LogFileSettings settings_;
    const std::function<void(std::string_view)> on_failure_;
    FileStatus opened_{};
    std::optional<spdlog::sinks::rotating_file_sink_st> file_;
    std::optional<Clock::time_point> failed_at_;
};

}  // namespace

QueuedOutput::Writer log_file_writer(const LogFileSettings& settings,
                                     std::function<void(std::string_view reason)> on_failure) {
    return std::bind_front(&LogFile::write, std::make_shared<LogFile>(settings, std::move(on_failure)));
}

}  // namespace adit::console
