#include "console/log.hpp"

#include "console/events.hpp"
#include "console/log_file.hpp"
#include "console/screen.hpp"
#include "console/text.hpp"

#include <spdlog/details/log_msg.h>
#include <spdlog/pattern_formatter.h>
#include <boost/json/serialize.hpp>

#include <array>
#include <mutex>
#include <utility>

namespace adit::console {
namespace {

enum class Kind { event, routine, status };

class Log {
public:
    ~Log() { set_file(nullptr); }

    void set_level(Level lowest) {
        const std::scoped_lock lock(mutex_);
        lowest_ = lowest;
    }

    void set_json(bool json) {
        const std::scoped_lock lock(mutex_);
        json_ = json;
    }

    /// The old file ends outside the lock, since its thread may still log a failure.
    void set_file(std::unique_ptr<LogFile> file) {
        {
            const std::scoped_lock lock(mutex_);
            file_.swap(file);
        }
        file.reset();
    }

    void write(Level level, Kind kind, std::string_view text) {
        const std::scoped_lock lock(mutex_);
        if (kind == Kind::event && level >= Level::info) {
            ring_.add(level, text);
        }
        if (level < lowest_) {
            return;
        }
        if (file_) {
            file_->write(line(level, name_of(level), text, json_));
        }
        if (kind != Kind::status || !terminal_size()) {
            show_or_count(level, text);
        }
    }

    std::vector<Event> events() {
        const std::scoped_lock lock(mutex_);
        return ring_.events();
    }

private:
    void show_or_count(Level level, std::string_view text) {
        if (lost_lines_ > 0 &&
            show(Level::warning,
                 fmt::format("standard error was not read, and lost {} lines", lost_lines_))) {
            lost_lines_ = 0;
        }
        lost_lines_ += show(level, text) ? 0 : 1;
    }

    bool show(Level level, std::string_view text) {
        constexpr std::array colours{Colour::plain, Colour::green, Colour::yellow, Colour::red};
        const std::string label = coloured(name_of(level), colours.at(static_cast<std::size_t>(level)));
        return write_lines(line(level, label, text, json_ && !terminal_size()) + '\n');
    }

    std::string line(Level level, std::string_view label, std::string_view text, bool json) {
        constexpr std::size_t label_width = 8;
        const std::string plain = printable(text);
        const std::string rest =
            json ? fmt::format(R"("level":"{}","message":{})", label,
                               boost::json::serialize(boost::json::string_view(plain)))
                 : fmt::format("{}{:{}}{}", label, "", label_width - name_of(level).size(), plain);
        spdlog::memory_buf_t bytes;
        (json ? json_format_ : text_format_).format({"", spdlog::level::info, rest}, bytes);
        return {bytes.data(), bytes.size()};
    }

    std::mutex mutex_;
    Level lowest_ = Level::info;
    bool json_ = false;
    spdlog::pattern_formatter text_format_{"%Y-%m-%d %H:%M:%S.%e %v", spdlog::pattern_time_type::local, ""};
    spdlog::pattern_formatter json_format_{R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ",%v})",
                                           spdlog::pattern_time_type::utc, ""};
    std::unique_ptr<LogFile> file_;
    EventRing ring_;
    std::uint64_t lost_lines_ = 0;
};

Log& the_log() {
    static Log log;
    return log;
}

}  // namespace

std::string_view name_of(Level level) {
    constexpr std::array names{"debug", "info", "warning", "error"};
    return names.at(static_cast<std::size_t>(level));
}

void set_log_level(Level lowest) {
    the_log().set_level(lowest);
}

void set_log_outputs(const std::filesystem::path& file, bool json, std::uint64_t max_bytes,
                     std::size_t max_files) {
    Log& log = the_log();
    log.set_file(nullptr);  // two writers must not rotate one file
    log.set_json(json);
    if (!file.empty()) {
        log.set_file(std::make_unique<LogFile>(file, max_bytes, max_files, [&log](std::string_view reason) {
            log.write(Level::warning, Kind::event,
                      fmt::format("going on without the log file until it can be written: {}", reason));
        }));
    }
}

void log_text(Level level, std::string_view text) {
    the_log().write(level, Kind::event, text);
}

void log_routine(std::string_view text) {
    the_log().write(Level::info, Kind::routine, text);
}

void log_status(std::string_view text) {
    the_log().write(Level::info, Kind::status, text);
}

std::vector<Event> recent_events() {
    return the_log().events();
}

}  // namespace adit::console
