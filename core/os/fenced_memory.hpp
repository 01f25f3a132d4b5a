// Memory that turns a stray access into a crash.
#pragma once

#include <cstddef>

namespace adit::os {

/// Gives `capacity` zeroed bytes, directly before memory that faults. After destruction they fault too, since
/// their addresses are never used again.
class FencedMemory {
public:
    static constexpr std::size_t capacity = 64 << 10;  ///< This is whole pages on every processor.

    /// Throws std::system_error.
    FencedMemory();
    ~FencedMemory();
    FencedMemory(const FencedMemory&) = delete;
    FencedMemory& operator=(const FencedMemory&) = delete;

    /// Returns the first address that faults.
    std::byte* end() const { return start_ + capacity; }

private:
    std::byte* start_;
};

}  // namespace adit::os
