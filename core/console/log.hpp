// Standard error: log lines, and on a terminal a progress bar below them. Any thread may write.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace adit::console {

/// In the order of ADIT_LOG_*.
enum class Level { debug, info, warning, error };

void set_log_level(Level lowest);

/// Also logs to the file, unless its name is empty, keeping max_files in all of max_bytes each. With json,
/// every line in the file, and on standard error unless that is a terminal, is a JSON object. May be called
/// again. A file that cannot be written costs one warning, and is tried again later.
void set_log_outputs(const std::filesystem::path& file, bool json, std::uint64_t max_bytes, std::size_t max_files);

/// The text is made printable, so it may quote anyone.
void log_text(Level level, std::string_view text);

template <Level level>
struct Logger {
    template <class... Arguments>
    void operator()(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        log_text(level, fmt::format(format, std::forward<Arguments>(arguments)...));
    }
};

inline constexpr Logger<Level::debug> debug;
inline constexpr Logger<Level::info> info;
inline constexpr Logger<Level::warning> warning;
inline constexpr Logger<Level::error> error;

/// A device's dataset build, for as long as this lives. The bar shows the one that is furthest behind.
class BuildProgress {
public:
    explicit BuildProgress(std::string label);
    BuildProgress(const BuildProgress&) = delete;
    ~BuildProgress();

    void set(double fraction);
    double fraction() const { return fraction_; }
    const std::string& label() const { return label_; }

private:
    std::string label_;
    double fraction_ = 0;
};

}  // namespace adit::console
