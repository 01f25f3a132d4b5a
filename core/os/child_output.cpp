#include "os/child_output.hpp"

#include "os/open_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

namespace adit::os {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_line_bytes = 4096;
constexpr std::size_t max_lines_a_second = 200;
constexpr std::size_t pipe_bytes = 65'536;

class Collector {
public:
    explicit Collector(std::function<void(std::string_view)> on_line) : on_line_(std::move(on_line)) {
        std::array<int, 2> ends{};
        checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe for workers' output");
        reading_end_ = ends[0];
        fcntl(reading_end_, F_SETFL, O_NONBLOCK);
        // A healing command may outlive Adit, and must not then die of SIGPIPE. So the child's end is
        // opened for reading too, which means that the pipe always has a reader.
        const int both_ways = open(fmt::format("/proc/self/fd/{}", ends[1]).c_str(), O_RDWR | O_CLOEXEC);
        child_end_ = both_ways >= 0 ? both_ways : ends[1];
        std::thread([this] { run(); }).detach();
    }

    int child_end() const { return child_end_; }

    void flush() {
        read_pipe();
        const std::scoped_lock lock(mutex_);
        end_line();
        if (const std::size_t lines = std::exchange(lines_this_second_, 0); lines > max_lines_a_second) {
            on_line_(fmt::format("{} more lines, which are left out", lines - max_lines_a_second));
        }
    }

private:
    /// Sleeps until there is output, reads for a second, and then starts the count of lines again.
    [[noreturn]] void run() {
        for (pollfd input{.fd = reading_end_, .events = POLLIN};;) {
            poll(&input, 1, -1);
            const auto end = std::chrono::steady_clock::now() + 1s;
            while (std::chrono::steady_clock::now() < end) {
                read_pipe();
                poll(&input, 1, 100);
            }
            flush();
        }
    }

    void read_pipe() {
        const std::scoped_lock lock(mutex_);
        const ssize_t size = read(reading_end_, bytes_.data(), bytes_.size());
        for (const char byte : std::string_view(bytes_.data(), std::max<ssize_t>(size, 0))) {
            const bool is_line_end = byte == '\n' || byte == '\r';
            if (is_line_end || line_.size() == max_line_bytes) {
                end_line();
            }
            if (!is_line_end) {
                line_ += byte;
            }
        }
    }

    void end_line() {
        if (!line_.empty() && ++lines_this_second_ <= max_lines_a_second) {
            on_line_(line_);
        }
        line_.clear();
    }

    const std::function<void(std::string_view)> on_line_;
    int reading_end_ = -1;
    int child_end_ = -1;
    std::mutex mutex_;
    std::array<char, pipe_bytes> bytes_{};
    std::string line_;
    std::size_t lines_this_second_ = 0;
};

/// It is never destroyed, since its thread runs until the program ends.
Collector* collector = nullptr;

}  // namespace

void collect_child_output(std::function<void(std::string_view line)> on_line) {
    collector = new Collector(std::move(on_line));
}

void flush_child_output() {
    if (collector != nullptr) {
        collector->flush();
    }
}

int child_output_descriptor() {
    return collector != nullptr ? collector->child_end() : STDERR_FILENO;
}

}  // namespace adit::os
