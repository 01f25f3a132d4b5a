// How a period's program becomes kernels: it is printed into kernels/kawpow.h, and a plugin compiles that.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/progpow/program.hpp"
#include "common/runtime/driver_api.hpp"
#include "common/runtime/runtime.hpp"

namespace adit::gpu::progpow {

/// Whether the kernel's default register count and tag are this variant's. If they are not, its skeleton
/// must be one that was compiled with ADIT_PROGPOW_ANY_VARIANT.
bool fits_kernel_defaults(const Parameters& parameters);

/// Puts the program into the kernel's source, for a compiler of OpenCL C or HIP.
std::string complete_source(std::string_view kernel_source, const Program& program);

/// Puts the program into a skeleton, which is the kernel compiled to PTX with ADIT_KAWPOW_SKELETON.
std::string complete_ptx(std::string_view skeleton, const Program& program);

/// Loads a compiled program onto the card. A driver may wait for the pending batches before it loads or
/// unloads one, and hold up a cancel meanwhile. So both are left until the program is due, when a new job has
/// ended those batches.
using Loader = std::function<SearchKernels()>;

/// Makes the loader of a CUDA or HIP binary. The loader throws ADIT_UNSUPPORTED if the driver refuses it.
Loader driver_loader(const DriverApi& api, std::string binary, u32 block_threads);

/// Compiles a program. Any thread may call it, one call at a time.
using Compiler = std::function<Loader(const Program&)>;

/// Each plugin supplies this. It is called before a variant's first dataset is built, and throws
/// ADIT_UNSUPPORTED if the card has no compiler.
using FindCompiler = std::function<Compiler(const Parameters&)>;

struct NamedCompiler {
    std::string name;  ///< Names it in the log.
    Compiler compile;
};

/// Uses the first of these until it throws ADIT_UNSUPPORTED, and then the next. There must be at least one.
Compiler first_that_works(const adit_host& host, std::vector<NamedCompiler> compilers);

}  // namespace adit::gpu::progpow
