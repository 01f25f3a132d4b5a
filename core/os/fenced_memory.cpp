#include "os/fenced_memory.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace adit::os {

FencedMemory::FencedMemory()
    : start_(static_cast<std::byte*>(
          mmap(nullptr, 2 * capacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    if (start_ == MAP_FAILED || mprotect(start_, capacity, PROT_READ | PROT_WRITE) != 0) {
        throw std::system_error(errno, std::generic_category(), "map memory");
    }
}

FencedMemory::~FencedMemory() {
    mprotect(start_, capacity, PROT_NONE);
}

}  // namespace adit::os
