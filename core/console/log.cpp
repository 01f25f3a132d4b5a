#include "console/log.hpp"

#include "console/text.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <unistd.h>
#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace adit::console {
namespace {

class Screen {
public:
    Screen() { logger_.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v"); }

    spdlog::logger& logger() { return logger_; }

    /// Takes the bar off the screen while change runs.
    template <class Change>
    void update(Change change) {
        const std::scoped_lock lock(mutex_);
        if (is_terminal_ && !builds_.empty()) {
            std::fputs("\r\033[K", stderr);
        }
        change(builds_);
        if (is_terminal_ && !builds_.empty()) {
            draw(*std::ranges::min(builds_, {}, &BuildProgress::fraction));
        }
    }

private:
    static void draw(const BuildProgress& build) {
        constexpr int width = 40;
        const std::string done(static_cast<std::size_t>(build.fraction() * width), '#');
        const std::string bar =
            fmt::format("{} dataset [{:{}}] {:3.0f}%", build.label(), done, width, build.fraction() * 100);
        std::fputs(bar.c_str(), stderr);
    }

    const bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    spdlog::logger logger_{"adit", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(
                                       std::getenv("NO_COLOR") != nullptr ? spdlog::color_mode::never
                                                                          : spdlog::color_mode::automatic)};
    std::mutex mutex_;
    std::vector<const BuildProgress*> builds_;
};

Screen& screen() {
    static Screen standard_error;
    return standard_error;
}

spdlog::level::level_enum to_spdlog(Level level) {
    return static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level));
}

}  // namespace

void set_log_level(Level lowest) {
    screen().logger().set_level(to_spdlog(lowest));
}

void log_text(Level level, std::string_view text) {
    if (screen().logger().should_log(to_spdlog(level))) {
        screen().update([&](auto& /*builds*/) { screen().logger().log(to_spdlog(level), printable(text)); });
    }
}

BuildProgress::BuildProgress(std::string label) : label_(std::move(label)) {
    screen().update([&](auto& builds) { builds.push_back(this); });
}

BuildProgress::~BuildProgress() {
    screen().update([&](auto& builds) { std::erase(builds, this); });
}

void BuildProgress::set(double fraction) {
    screen().update([&](auto& /*builds*/) { fraction_ = std::clamp(fraction, 0.0, 1.0); });
}

}  // namespace adit::console
