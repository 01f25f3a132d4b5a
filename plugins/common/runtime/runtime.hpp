// What the shared host logic needs from CUDA, HIP or OpenCL.
#pragma once

#include <adit/plugin.hpp>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "common/runtime/kernel_interface.hpp"

namespace adit::gpu {

/// Device memory. get() is what a kernel takes as its argument: a device address or a cl_mem.
using Buffer = std::shared_ptr<void>;

/// A runtime's handle of an entry point. One from find_kernel() lasts as long as the runtime.
using Kernel = void*;

/// Kernels that were loaded apart from the runtime's own. It finds an entry point, and gives a pointer that
/// is its Kernel and keeps it loaded. It throws ADIT_UNSUPPORTED if there is none.
using Module = std::function<std::shared_ptr<void>(const std::string& symbol)>;

/// A search kernel, and how to launch it.
struct SearchKernel {
    /// The arguments that it takes for the dataset. kernels/README.md lists them.
    enum class Takes { one_buffer, chunks, partial_dataset, partial_dataset_and_extra };

    Kernel entry = nullptr;
    Takes takes = Takes::one_buffer;
    std::uint32_t block_threads = 0;
    std::shared_ptr<void> owner;  ///< Keeps it loaded, if the runtime does not.
};

/// The bytes of one kernel argument.
struct Argument {
    const void* value;
    std::size_t size;
};

/// Queues are numbered from 0. Each runs its commands in order, and they should overlap each other.
inline constexpr unsigned batch_queue_count = 2;
inline constexpr unsigned background_queue = batch_queue_count;
inline constexpr unsigned queue_count = background_queue + 1;

/// The facts about a card that the shared code needs.
struct DeviceTraits {
    std::string name;  ///< Names the card in messages.
    std::uint32_t compute_units = 1;
    std::uint64_t max_buffer_bytes = UINT64_MAX;
    std::uint64_t cache_bytes = 0;  ///< The last-level cache's size, if the kernels' cache hints need it.
    std::uint32_t batch_microseconds = 4000;
    bool is_cpu = false;
    bool has_kernel_time_limit = false;  ///< NVIDIA's driver sets one on a card that has an X screen.
    std::uint64_t memory_bytes = 0;
    std::string pci_address;  ///< As in adit_device_info.
    std::string driver_version;
};

/// Fills name, compute_units, is_cpu, memory_bytes and pci_address.
inline DeviceTraits traits_of(const adit_device_info& info) {
    const std::string pci = info.pci;
    return {.name = info.name + (pci.empty() ? "" : " at " + pci),
            .compute_units = info.compute_units,
            .is_cpu = info.kind == ADIT_DEVICE_CPU,
            .memory_bytes = info.memory_bytes,
            .pci_address = pci};
}

/// One open device with its kernels loaded. Calls come from the device thread unless they say otherwise, and
/// fail by throwing sdk::Error. Buffers are dropped before the runtime is.
class Runtime {
public:
    virtual ~Runtime() = default;

    virtual const DeviceTraits& traits() const = 0;

    /// The card's free memory. A runtime that cannot ask gives the total less what it has allocated.
    virtual std::uint64_t free_bytes() = 0;

    /// Returns null if the card has no room.
    virtual Buffer allocate(std::uint64_t bytes) = 0;

    /// Allocates pinned host memory that kernels read and write over the bus. Returns null if the host or the
    /// driver has none to give.
    virtual Buffer allocate_in_host(std::uint64_t bytes) = 0;

    /// Allocates pinned host memory, aligned for any integer. With it, read() and write() return at once.
    virtual std::shared_ptr<void> allocate_staging(std::size_t bytes) = 0;

    /// Where the card can, sets this much of its cache aside for hinted loads until the result is dropped.
    virtual std::shared_ptr<void> reserve_cache(std::uint64_t /*bytes*/) { return nullptr; }

    /// Returns null if the loaded kernels have no such entry point.
    virtual Kernel find_kernel(const std::string& symbol) = 0;

    /// These three start a command. Host memory stays in use until wait(); arguments are copied at once.
    virtual void write(unsigned queue, const Buffer& target, std::uint64_t offset,
                       std::span<const std::byte> bytes) = 0;
    virtual void read(unsigned queue, const Buffer& source, std::uint64_t offset,
                      std::span<std::byte> bytes) = 0;
    virtual void launch(unsigned queue, Kernel kernel, std::uint32_t blocks, std::uint32_t block_threads,
                        std::span<const Argument> arguments) = 0;

    /// Whether the queue is empty, without waiting.
    virtual bool is_idle(unsigned queue) = 0;

    /// Sleeps, and never spins, until the queue is empty.
    virtual void wait(unsigned queue) = 0;

    /// Copies a word of staging memory to a buffer that a running kernel polls. It bypasses the queues and
    /// does not wait. If it fails or comes late, the kernel only runs longer. Any thread may call it, one
    /// call at a time.
    virtual void signal(const Buffer& target, const std::uint32_t* word) noexcept = 0;
};

/// Throws ADIT_INVALID_ARGUMENT if the loaded kernels lack the entry point.
inline Kernel require_kernel(Runtime& runtime, const std::string& name) {
    Kernel kernel = runtime.find_kernel(entry_point(name));
    if (kernel == nullptr) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "the kernels have no entry point " + entry_point(name) +
                                                    ": this Adit needs version " +
                                                    std::to_string(ADIT_KERNEL_VERSION) +
                                                    " of the kernel interface");
    }
    return kernel;
}

/// Launches a kernel. Integers and structs are passed as they are, a Buffer as its handle, and a vector of
/// handles as one argument each.
template <class... Values>
void launch(Runtime& runtime, unsigned queue, Kernel kernel, u32 blocks, u32 block_threads,
            const Values&... values) {
    std::vector<Argument> arguments;
    std::deque<void*> handles;
    const auto add = [&]<class Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, Buffer>) {
            arguments.push_back(
                {static_cast<const void*>(&handles.emplace_back(value.get())), sizeof(void*)});
        } else if constexpr (std::is_same_v<Value, std::vector<void*>>) {
            for (void* const& handle : value) {
                arguments.push_back({static_cast<const void*>(&handle), sizeof(void*)});
            }
        } else {
            static_assert(std::is_trivially_copyable_v<Value>);
            arguments.push_back({&value, sizeof value});
        }
    };
    (add(values), ...);
    runtime.launch(queue, kernel, blocks, block_threads, arguments);
}

}  // namespace adit::gpu
