#pragma once

#include "os/descriptor.hpp"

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

}  // namespace adit::os
