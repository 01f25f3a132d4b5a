#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace adit::cpu {

/// Zeroed memory in transparent huge pages, which spare random reads most of their page-table walks.
class HugeMemory {
public:
    /// Linux lends memory that it lacks, and kills whoever touches it. So this throws ADIT_OUT_OF_MEMORY
    /// unless the bytes are free now, besides those that are promised: mapped earlier, and not yet touched.
    HugeMemory(std::uint64_t bytes, std::uint64_t promised);
    ~HugeMemory();
    HugeMemory(const HugeMemory&) = delete;
    HugeMemory& operator=(const HugeMemory&) = delete;

    template <class Element>
    std::span<Element> elements(std::uint64_t byte_offset, std::uint64_t count) const noexcept {
        return {reinterpret_cast<Element*>(static_cast<std::byte*>(start_) + byte_offset), count};
    }

private:
    std::size_t mapped_bytes_;
    void* mapping_;
    void* start_;
};

}  // namespace adit::cpu
