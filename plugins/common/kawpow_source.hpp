// Prints a KawPow program into the kernel that runs it. kernels/kawpow.h has the places where it goes.
#pragma once

#include <string>
#include <string_view>

#include "common/kawpow_program.hpp"

namespace adit::gpu::kawpow {

/// For a compiler of OpenCL C or HIP.
std::string complete_source(std::string_view kernel_source, const Program& program);

/// For NVIDIA's driver. The skeleton is the kernel compiled with ADIT_KAWPOW_SKELETON.
std::string complete_ptx(std::string_view skeleton, const Program& program);

}  // namespace adit::gpu::kawpow
