#pragma once

#include <unistd.h>
#include <cerrno>
#include <system_error>
#include <utility>

namespace adit::os {

/// Passes on the result of a system call, or throws its errno.
template <class Result>
Result checked(Result result, const char* action) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), action);
    }
    return result;
}

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) noexcept : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    int number() const noexcept { return number_; }

private:
    int number_;
};

}  // namespace adit::os
