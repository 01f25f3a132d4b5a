#include "console/queued_output.hpp"

#include <spdlog/async_logger.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/base_sink.h>

#include <condition_variable>
#include <mutex>
#include <optional>

namespace adit::console {
namespace {

using Clock = std::chrono::steady_clock;

/// spdlog has a callback sink only from version 1.12.
class CallbackSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
public:
    using Callback = std::function<void(const spdlog::details::log_msg&)>;

    explicit CallbackSink(Callback callback) : callback_(std::move(callback)) {}

private:
    void sink_it_(const spdlog::details::log_msg& message) override { callback_(message); }
    void flush_() override {}

    Callback callback_;
};

}  // namespace

struct QueuedOutput::Impl {
    void handle(const spdlog::details::log_msg& message) {
        std::unique_lock lock(mutex);
        busy_since = Clock::now();
        lock.unlock();
        write_line({message.payload.data(), message.payload.size()},
                   static_cast<std::uint32_t>(message.source.line));
        lock.lock();
        busy_since.reset();
        ++handled_messages;
        progress.notify_all();
    }

    /// Lines are numbered, so a gap in the numbers counts those that were lost, whatever the cause.
    void write_line(std::string_view line, std::uint32_t number) {
        if (line.empty()) {
            writer(line);
            return;
        }
        const std::uint32_t lost = number - last_written_line - 1;
        if (lost == 0 || !loss_notice || writer(loss_notice(lost))) {
            last_written_line = writer(line) ? number : number - 1;
        }
    }

    Writer writer;
    LossNotice loss_notice;
    std::uint32_t last_written_line = 0;  ///< Only the output's thread uses it.

    std::mutex mutex;
    std::condition_variable progress;
    std::uint32_t last_queued_line = 0;
    std::size_t queued_messages = 0;
    std::size_t handled_messages = 0;
    std::optional<Clock::time_point> busy_since;

    std::shared_ptr<spdlog::logger> logger;
    /// It comes last, so that its thread ends before the rest is destroyed.
    std::shared_ptr<spdlog::details::thread_pool> queue =
        std::make_shared<spdlog::details::thread_pool>(max_queued_lines, 1);
};

QueuedOutput::QueuedOutput(Writer writer, LossNotice loss_notice) : impl_(std::make_unique<Impl>()) {
    impl_->writer = std::move(writer);
    impl_->loss_notice = std::move(loss_notice);
    impl_->logger = std::make_shared<spdlog::async_logger>(
        "", std::make_shared<CallbackSink>(std::bind_front(&Impl::handle, impl_.get())), impl_->queue,
        spdlog::async_overflow_policy::overrun_oldest);
}

QueuedOutput::~QueuedOutput() = default;

void QueuedOutput::write(std::string_view line) {
    const std::scoped_lock lock(impl_->mutex);
    if (line.empty() && impl_->queue->queue_size() > 0) {
        return;
    }
    ++impl_->queued_messages;
    impl_->last_queued_line += line.empty() ? 0 : 1;
    // The line's number travels through spdlog's queue as the line of its source location.
    impl_->logger->log(spdlog::source_loc("", static_cast<int>(impl_->last_queued_line), ""),
                       spdlog::level::info, spdlog::string_view_t(line.data(), line.size()));
}

bool QueuedOutput::flush(Deadline deadline) {
    std::unique_lock lock(impl_->mutex);
    return impl_->progress.wait_until(lock, deadline, [this] {
        return impl_->handled_messages + impl_->queue->overrun_counter() == impl_->queued_messages;
    });
}

Clock::duration QueuedOutput::busy_time() const {
    const std::scoped_lock lock(impl_->mutex);
    return impl_->busy_since ? Clock::now() - *impl_->busy_since : Clock::duration::zero();
}

}  // namespace adit::console
