// Finding a kernel and gathering its arguments.
#pragma once

#include <adit/plugin.hpp>
#include <deque>
#include <string>
#include <type_traits>
#include <vector>

#include "common/kernel_interface.hpp"
#include "common/runtime.hpp"

namespace adit::gpu {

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

inline u32 divide_rounding_up(u64 dividend, u64 divisor) {
    return static_cast<u32>((dividend + divisor - 1) / divisor);
}

/// Takes integers and structs as they are, a Buffer as its handle, and a vector of handles as one argument
/// each.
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
