// All of the machine's processors, as one open device.
#pragma once

#include "kernel.hpp"

#include <adit/plugin.hpp>

namespace adit::cpu {

std::unique_ptr<sdk::ProbedDevice> open_device(const Kernel& kernel, std::uint32_t threads);

}  // namespace adit::cpu
