#include "console/log_file.hpp"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/rotating_file_sink.h>

#include <optional>

namespace adit::console {
namespace {

using Clock = std::chrono::steady_clock;
using RotatingFile = spdlog::sinks::rotating_file_sink_st;

constexpr std::size_t max_queued_lines = 1024;
constexpr std::chrono::seconds retry_delay(5);

/// Opens the file afresh after a failure, which may have left spdlog's sink without one.
class RetryingSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
public:
    RetryingSink(std::function<std::unique_ptr<RotatingFile>()> open,
                 std::function<void(std::string_view)> on_failure)
        : open_(std::move(open)), on_failure_(std::move(on_failure)) {}

private:
    void sink_it_(const spdlog::details::log_msg& line) override {
        if (failed_at_ && Clock::now() < *failed_at_ + retry_delay) {
            return;
        }
        try {
            if (!file_) {
                file_ = open_();
                file_->set_pattern("%v");
            }
            file_->log(line);
            file_->flush();
            failed_at_.reset();
        } catch (const spdlog::spdlog_ex& failure) {
            file_.reset();
            if (!std::exchange(failed_at_, Clock::now())) {
                on_failure_(failure.what());
            }
        }
    }

    void flush_() override {}

    std::function<std::unique_ptr<RotatingFile>()> open_;
    std::function<void(std::string_view)> on_failure_;
    std::unique_ptr<RotatingFile> file_;
    std::optional<Clock::time_point> failed_at_;
};

}  // namespace

struct LogFile::Impl {
    std::shared_ptr<spdlog::details::thread_pool> thread =
        std::make_shared<spdlog::details::thread_pool>(max_queued_lines, 1);
    std::shared_ptr<spdlog::logger> logger;
};

LogFile::LogFile(const std::filesystem::path& path, std::uint64_t max_bytes, std::size_t max_files,
                 std::function<void(std::string_view reason)> on_failure)
    : impl_(std::make_unique<Impl>()) {
    const auto open = [=] { return std::make_unique<RotatingFile>(path.string(), max_bytes, max_files); };
    impl_->logger = std::make_shared<spdlog::async_logger>(
        "file", std::make_shared<RetryingSink>(open, std::move(on_failure)), impl_->thread,
        spdlog::async_overflow_policy::overrun_oldest);
}

LogFile::~LogFile() = default;

void LogFile::write(std::string_view line) {
    impl_->logger->log(spdlog::level::info, spdlog::string_view_t(line.data(), line.size()));
}

}  // namespace adit::console
