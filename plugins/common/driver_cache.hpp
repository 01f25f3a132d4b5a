// NVIDIA's driver keeps all that it compiles, for CUDA and OpenCL alike, in up to a gibibyte of the home
// folder.
#pragma once

#include <adit/plugin.h>

namespace adit::gpu {

/// KawPow would add a program every three minutes, so this gives the driver a small cache in the host's
/// folder, or none. It works only before the driver starts, and leaves the user's own settings as they are.
void confine_nvidia_cache(const adit_host& host);

}  // namespace adit::gpu
