// Terminals and pipes whose reading end a test holds, and commands that write to them.
#pragma once

#include "support/descriptor.hpp"
#include "support/process.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cstdlib>

namespace adit::test {

/// The reading end of a new terminal or named pipe. It reads only when asked to.
class Reader {
public:
    enum class Kind { terminal, pipe };

    explicit Reader(Kind kind) {
        if (kind == Kind::terminal) {
            end_.emplace(checked(posix_openpt(O_RDWR | flags), "posix_openpt"));
            checked(unlockpt(end_->get()), "unlockpt");
            path_ = ptsname(end_->get());
        } else {
            checked(mkfifo(path_.c_str(), 0600), "mkfifo");
            open_pipe();
        }
    }

    /// What a program opens to write to it.
    const std::string& path() const { return path_; }

    void open_pipe() { end_.emplace(checked(open(path_.c_str(), O_RDONLY | flags), "open")); }
    void close() { end_.reset(); }

    /// Leaves no room for another byte.
    void fill() const {
        const Descriptor writer(checked(open(path_.c_str(), O_WRONLY | flags), "open"));
        // A terminal makes some room again a moment after it is full.
        for (int round = 0; round < 3; ++round) {
            while (write(writer.get(), ".", 1) == 1) {
            }
            std::this_thread::sleep_for(Duration(20));
        }
    }

    void type(char key) const { checked(static_cast<int>(write(end_->get(), &key, 1)), "write"); }

    /// Reads what is waiting, and returns all that it has read so far.
    const std::string& text() {
        std::array<char, 4096> bytes{};
        for (ssize_t size = 0; (size = read(end_->get(), bytes.data(), bytes.size())) > 0;) {
            text_.append(bytes.data(), static_cast<std::size_t>(size));
        }
        return text_;
    }

    [[nodiscard]] bool wait_for_text(std::string_view part) {
        return eventually([&] { return text().find(part) != std::string::npos; });
    }

private:
    static constexpr int flags = O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

    ScratchFolder folder_;
    std::string path_ = folder_.path() / "pipe";
    std::optional<Descriptor> end_;
    std::string text_;
};

inline constexpr char ctrl_c = '\x03';
inline constexpr char ctrl_q = '\x11';
inline constexpr char ctrl_s = '\x13';

/// Runs the script with bash, where "$@" is the command.
inline Command in_shell(const std::string& script, Command command) {
    command.arguments.insert(command.arguments.begin(), {"-c", script, "bash", command.program});
    command.program = "/bin/bash";
    command.environment["TERM"] = "xterm";
    return command;
}

/// As in_shell(), in a new session on the terminal, as sshd and screen start one.
inline Command in_session(const Reader& terminal, const std::string& script, Command command) {
    return in_shell(
        "exec setsid --wait --ctty setpriv --pdeathsig KILL \"$@\" 0<>" + terminal.path() + " >&0 2>&0",
        in_shell(script, std::move(command)));
}

/// Stands before a command in a session's script, to write its number to the file `pid`.
inline const std::string noting_pid = R"(bash -c 'echo $$ >pid; exec "$@"' bash )";

}  // namespace adit::test
