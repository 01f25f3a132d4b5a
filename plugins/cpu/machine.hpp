// What Linux says about the processor and the memory.
#pragma once

#include <cstdint>
#include <string>

namespace adit::cpu {

std::string processor_name();

/// "amd", "intel", or empty.
std::string processor_vendor();

/// The hardware threads that this process may run on, and that its control groups' quotas can keep busy.
std::uint32_t usable_threads();

std::uint64_t total_memory();

/// What can be taken without swapping, and without passing the limit of a control group.
std::uint64_t available_memory();

}  // namespace adit::cpu
