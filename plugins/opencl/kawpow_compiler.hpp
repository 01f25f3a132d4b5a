// Compiles KawPow's programs from source. Each is of no use after its three blocks, so they stay out of the
// cache.
#pragma once

#include "common/kawpow_kernels.hpp"
#include "opencl/devices.hpp"

namespace adit::opencl {

gpu::kawpow::Compiler kawpow_compiler(const adit_host& host, cl_context context, const Device& device,
                                      const Exchange& exchange);

}  // namespace adit::opencl
