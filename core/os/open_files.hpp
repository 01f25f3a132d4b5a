// Files and sockets that this process has open.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

namespace adit::os {

/// Returns the result of a system call, or throws std::system_error if the call failed.
template <class Result>
Result checked(Result result, const char* action) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), action);
    }
    return result;
}

/// Owns an open file or socket, and closes it on destruction.
class Descriptor {
public:
    explicit Descriptor(int number) noexcept : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    ~Descriptor();

    int number() const noexcept { return number_; }

private:
    int number_;
};

/// Keeps a file in existence without reading it, even if it is deleted or replaced later.
Descriptor hold_file(const std::filesystem::path& file);

/// Returns a path by which a child process can open a file that this process holds.
std::filesystem::path path_for_children(const Descriptor& file);

/// Returns whether the path still names this open file. It does not once the file is moved or deleted.
/// std::filesystem::equivalent() cannot tell, because it takes only paths.
bool is_same_file(std::FILE* file, const std::filesystem::path& path);

}  // namespace adit::os
