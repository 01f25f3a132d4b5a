// What Linux says about the processor and the memory.
#pragma once

#include <cstdint>
#include <string>

namespace adit::cpu {

std::string processor_name();

/// Returns "amd", "intel", or an empty string.
std::string processor_vendor();

/// Counts the hardware threads that this process may use, within its control groups' CPU quotas.
std::uint32_t usable_threads();

std::uint64_t total_memory();

/// Returns the bytes that can be taken without swapping, and without passing a control group's limit.
std::uint64_t available_memory();

}  // namespace adit::cpu
