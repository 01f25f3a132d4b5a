// Compiles OpenCL source, or finds it compiled.
#pragma once

#include <string>
#include <string_view>

#include "opencl/devices.hpp"

namespace adit::opencl {

/// Throws ADIT_UNSUPPORTED, with the compiler's first error, if the source does not compile.
Owned<cl_program> from_source(cl_context context, const Device& device, std::string_view source,
                              const std::string& options);

/// The same through the host's cache.
Owned<cl_program> build_program(const adit_host& host, cl_context context, const Device& device,
                                std::string_view source, const std::string& options);

}  // namespace adit::opencl
