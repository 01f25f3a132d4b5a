#include "base/log.hpp"

#include "base/text.hpp"

#include <array>
#include <atomic>

namespace adit::log {
namespace {

std::atomic<Level> lowest_shown = Level::info;

void print_to_standard_error(Level level, Kind /*kind*/, std::string_view text) {
    if (level >= lowest_shown) {
        fmt::print(stderr, "{}: {}\n", name_of(level), printable(text));
    }
}

std::atomic<Sink> current_sink = print_to_standard_error;

}  // namespace

std::string_view name_of(Level level) {
    constexpr std::array names{"debug", "info", "warning", "error", "off"};
    return names.at(static_cast<std::size_t>(level));
}

void set_level(Level lowest) {
    lowest_shown = lowest;
}

Level lowest_level() {
    return lowest_shown;
}

void set_sink(Sink sink) {
    current_sink = sink;
}

bool is_wanted(Level level, Kind kind) {
    return level >= lowest_shown || is_event(level, kind);
}

void write(Level level, std::string_view text, Kind kind) {
    if (is_wanted(level, kind)) {
        current_sink.load()(level, kind, text);
    }
}

}  // namespace adit::log
