#include "console/log.hpp"

#include "base/text.hpp"
#include "console/screen.hpp"
#include "os/child_output.hpp"
#include "os/keyboard.hpp"
#include "os/open_files.hpp"

#include <spdlog/details/log_msg.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <boost/json/serialize.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <sstream>
#include <utility>

namespace adit::console {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How long the exit waits for the outputs. A stop must take under 2 s, of which mining needs up to one.
constexpr auto exit_wait = 800ms;
constexpr auto file_retry_delay = 1s;
/// A log file counts as stuck when one write takes longer than this.
constexpr auto stuck_file_time = 5s;
/// Each stuck file keeps a thread, so only so many are given up and opened again.
constexpr std::size_t max_stuck_files = 8;

using log::Kind;

struct LogFileSettings {
    std::filesystem::path path;
    std::uint64_t max_bytes = 0;
    std::size_t max_files = 0;

    bool operator==(const LogFileSettings&) const = default;
};

/// Writes to a set of rotating files. It makes the file and its folder again when they have been deleted or
/// moved. When writing begins to fail it calls on_failure once, and not again until a write has succeeded.
class LogFile {
public:
    LogFile(LogFileSettings settings, std::function<void(std::string_view)> on_failure)
        : settings_(std::move(settings)), on_failure_(std::move(on_failure)) {}

    bool write(std::string_view line) {
        if (failed_at_ && Clock::now() < *failed_at_ + file_retry_delay) {
            return false;
        }
        try {
            if (!file_ || !os::is_same_file(opened_, settings_.path)) {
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
        handlers.after_open = [this](const std::string& /*name*/, std::FILE* file) { opened_ = file; };
        file_.emplace(settings_.path.string(), settings_.max_bytes, settings_.max_files, false, handlers);
        file_->set_formatter(
            std::make_unique<spdlog::pattern_formatter>("%v", spdlog::pattern_time_type::utc, ""));
    }

    const LogFileSettings settings_;
    const std::function<void(std::string_view)> on_failure_;
    std::FILE* opened_ = nullptr;  ///< It belongs to file_, which replaces it at each rotation.
    std::optional<spdlog::sinks::rotating_file_sink_st> file_;
    std::optional<Clock::time_point> failed_at_;
};

/// Formats each line and hands it to the outputs. It never holds its lock while it waits for a queue, because
/// the queues' threads take that lock too.
class Log {
public:
    void set_outputs(const LogFileSettings& settings, bool json) {
        const std::scoped_lock lock(mutex_);
        json_ = json;
        std::erase_if(closing_files_,
                      [](const auto& closed) { return closed.wait_for(0s) == std::future_status::ready; });
        // A stuck file is opened again even with the same settings, because its owner may have replaced it.
        if (settings == file_settings_ && (!is_file_stuck() || closing_files_.size() >= max_stuck_files)) {
            return;
        }
        file_settings_ = settings;
        if (file_) {
            closing_files_.emplace_back(
                std::async(std::launch::async, [file = std::move(file_)]() mutable { file.reset(); }));
        }
        if (!settings.path.empty()) {
            file_ = std::make_shared<QueuedOutput>(
                std::bind_front(&LogFile::write, std::make_shared<LogFile>(
                                                     settings, std::bind_front(&Log::warn_of_file, this))),
                [this](std::uint32_t lost) {
                    const std::scoped_lock notice_lock(mutex_);
                    return file_line(log::Level::warning, loss_text("the log file", lost));
                });
        }
    }

    void start_screen_queue() {
        queue_screen_output([this](std::uint32_t lost) {
            const std::scoped_lock lock(mutex_);
            return screen_line(log::Level::warning, loss_text("standard error", lost));
        });
    }

    void write(log::Level level, Kind kind, std::string_view text) {
        const std::scoped_lock lock(mutex_);
        add(level, kind, text);
        const bool is_stuck = is_file_stuck();
        if (!std::exchange(was_file_stuck_, is_stuck) && is_stuck) {
            add(log::Level::warning, Kind::event,
                file_warning(file_settings_.path.string() + " does not respond"));
        }
    }

    void write_totals(std::string_view lines) {
        const std::scoped_lock lock(mutex_);
        exit_deadline_ = Clock::now() + exit_wait;
        std::istringstream rest{std::string(lines)};
        for (std::string text; file_ && std::getline(rest, text);) {
            file_->write(file_line(log::Level::info, "total: " + text));
        }
        standard_output_ = std::make_shared<QueuedOutput>([](std::string_view text) {
            // Both streams may go to one terminal, where erasing the live table would erase the totals too.
            flush_screen(Clock::now() + exit_wait / 2);
            return os::write_all(os::Stream::out, text);
        });
        standard_output_->write(lines);
    }

    bool flush() {
        std::unique_lock lock(mutex_);
        const Deadline deadline =
            exit_deadline_ ? std::max(*exit_deadline_, Clock::now() + 200ms) : Clock::now() + exit_wait;
        const auto closing_files = closing_files_;
        const std::array outputs{file_, standard_output_};
        lock.unlock();
        bool flushed = true;
        for (const auto& output : outputs) {
            flushed &= !output || output->flush(deadline);
        }
        for (const auto& closed : closing_files) {
            flushed &= closed.wait_until(deadline) == std::future_status::ready;
        }
        return flush_screen(deadline) && flushed;
    }

    std::vector<Event> events() {
        const std::scoped_lock lock(mutex_);
        return {events_.begin(), events_.end()};
    }

private:
    static std::string loss_text(std::string_view output, std::uint32_t lost) {
        return fmt::format("{} could not be written for a while, and lost {} line{} here", output, lost,
                           lost == 1 ? "" : "s");
    }

    static std::string file_warning(std::string_view reason) {
        return fmt::format("going on without the log file until it can be written: {}", reason);
    }

    void warn_of_file(std::string_view reason) {
        write(log::Level::warning, Kind::event, file_warning(reason));
    }

    bool is_file_stuck() const { return file_ && file_->busy_time() > stuck_file_time; }

    void add_event(log::Level level, Kind kind, std::string_view text) {
        events_.push_front({std::chrono::system_clock::now(), level,
                            printable(text.substr(0, Event::max_text_bytes)), kind == Kind::share,
                            ++last_event_id_});
        const auto kind_of = [](const Event& event) {
            return std::pair(event.is_about_shares, event.level >= log::Level::warning);
        };
        const std::size_t places = kind == Kind::share ? max_share_events : max_events_of_each_kind;
        std::size_t seen = 0;
        const auto surplus = std::ranges::find_if(events_, [&](const Event& event) {
            return kind_of(event) == kind_of(events_.front()) && ++seen > places;
        });
        if (surplus != events_.end()) {
            events_.erase(surplus);
        }
    }

    void add(log::Level level, Kind kind, std::string_view text) {
        if (log::is_event(level, kind)) {
            add_event(level, kind, text);
        }
        if (level < log::lowest_level()) {
            return;
        }
        if (file_) {
            file_->write(file_line(level, text));
        }
        if (kind != Kind::status || !os::terminal_size()) {
            write_to_screen(screen_line(level, text));
        }
    }

    std::string file_line(log::Level level, std::string_view text) {
        return line(level, log::name_of(level), text, json_);
    }

    std::string screen_line(log::Level level, std::string_view text) {
        constexpr std::array colours{Colour::plain, Colour::green, Colour::yellow, Colour::red};
        const std::string label = coloured(log::name_of(level), colours.at(static_cast<std::size_t>(level)));
        return line(level, label, text, json_ && !os::terminal_size());
    }

    std::string line(log::Level level, std::string_view label, std::string_view text, bool json) {
        constexpr std::size_t label_width = 8;
        const std::string plain = printable(text);
        const std::string rest =
            json ? fmt::format(R"("level":"{}","message":{})", label,
                               boost::json::serialize(boost::json::string_view(plain)))
                 : fmt::format("{}{:{}}{}", label, "", label_width - log::name_of(level).size(), plain);
        spdlog::memory_buf_t bytes;
        (json ? json_format_ : text_format_).format({"", spdlog::level::info, rest}, bytes);
        return {bytes.data(), bytes.size()};
    }

    std::mutex mutex_;
    bool json_ = false;
    spdlog::pattern_formatter text_format_{"%Y-%m-%d %H:%M:%S.%e %v", spdlog::pattern_time_type::local};
    spdlog::pattern_formatter json_format_{R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ",%v})",
                                           spdlog::pattern_time_type::utc};
    std::deque<Event> events_;  ///< Newest first.
    std::uint64_t last_event_id_ = 0;
    LogFileSettings file_settings_;
    std::shared_ptr<QueuedOutput> file_;
    bool was_file_stuck_ = false;
    std::vector<std::shared_future<void>> closing_files_;
    std::shared_ptr<QueuedOutput> standard_output_;
    std::optional<Deadline> exit_deadline_;
};

/// It is never destroyed, since that would wait for an output that is stuck.
Log& the_log() {
    static auto* const instance = new Log;
    return *instance;
}

}  // namespace

void install_log_sink() {
    log::set_sink(
        [](log::Level level, Kind kind, std::string_view text) { the_log().write(level, kind, text); });
}

void set_log_outputs(const std::filesystem::path& file, bool json, std::uint64_t max_bytes,
                     std::size_t max_files) {
    the_log().set_outputs({file, max_bytes, max_files}, json);
}

void start_background_output() {
    os::prepare_standard_streams();
    os::prepare_keyboard();
    the_log().start_screen_queue();
    // These lines stay out of the events, which anyone may read, because a command may print a secret.
    os::collect_child_output([](std::string_view line) {
        log::write(log::Level::warning, fmt::format("a driver or command printed: {}", line), Kind::routine);
    });
}

void print_totals(std::string_view lines) {
    the_log().write_totals(lines);
}

bool flush_output() {
    os::flush_child_output();
    return the_log().flush();
}

std::vector<Event> recent_events() {
    return the_log().events();
}

}  // namespace adit::console
