#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace adit::test {

/// Passes on a system call's result, or throws if it failed.
inline int checked(int result, const char* call) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), call);
    }
    return result;
}

/// Closes its descriptor on destruction.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    ~Descriptor() {
        if (number_ >= 0) {
            close(number_);
        }
    }

    int get() const { return number_; }

private:
    int number_;
};

}  // namespace adit::test
