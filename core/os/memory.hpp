// Memory with protections that only the operating system can give.
#pragma once

#include "os/open_files.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace adit::os {

/// Read-only bytes that processes share through a PacketSocket. Once they are filled, the kernel refuses
/// every write, so no plugin can alter what the verifier reads.
class SharedMemory {
public:
    /// Calls fill once, which is the only chance to write the bytes.
    static std::shared_ptr<const SharedMemory> create(
        std::size_t size, const std::function<void(std::span<std::uint8_t>)>& fill);

    /// Maps memory that create() made, perhaps in another process.
    explicit SharedMemory(Descriptor descriptor);

    std::span<const std::uint8_t> bytes() const noexcept {
        return {mapping_.get(), mapping_.get_deleter().size};
    }
    int descriptor() const noexcept { return descriptor_.number(); }

private:
    struct Unmap {
        std::size_t size;
        void operator()(std::uint8_t* address) const noexcept;
    };
    using Mapping = std::unique_ptr<std::uint8_t, Unmap>;

    static Mapping map(const Descriptor& descriptor, int protection, int sharing);

    Descriptor descriptor_;
    Mapping mapping_;
};

/// Turns a stray access into a crash. It gives `capacity` zeroed bytes, directly before memory that faults.
/// After destruction they fault too, since their addresses are never used again.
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
