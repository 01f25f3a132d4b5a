// Compiles OpenCL source.
#pragma once

#include <string>
#include <string_view>

#include "common/progpow/compiler.hpp"
#include "opencl/devices.hpp"

namespace adit::opencl {

/// Does as build_program(), but leaves a processor's program to its driver's own cache. To give a binary,
/// PoCL would compile every kernel for any size of block, which takes many times as long as those that are
/// used.
Owned<cl_program> build_embedded(const adit_host& host, cl_context context, const Device& device,
                                 std::string_view source, const std::string& options);

/// Compiles the source, unless the cache of compiled programs has the result. Throws ADIT_UNSUPPORTED, with
/// the compiler's first error, if the source does not compile.
Owned<cl_program> build_program(const adit_host& host, cl_context context, const Device& device,
                                std::string_view source, const std::string& options);

gpu::Module module_of(Owned<cl_program> program);

/// A ProgPoW program is of no use after its period, so this compiler keeps it out of the cache.
gpu::progpow::Compiler progpow_compiler(const adit_host& host, cl_context context, const Device& device,
                                        const Exchange& exchange);

}  // namespace adit::opencl
