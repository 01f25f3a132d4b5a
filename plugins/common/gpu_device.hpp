// The device that every GPU plugin opens.
#pragma once

#include <adit/plugin.hpp>
#include <memory>

#include "common/kawpow_kernels.hpp"
#include "common/options.hpp"
#include "common/runtime.hpp"

namespace adit::gpu {

/// Its bases name the extensions of the GPU plugins.
class Device : public sdk::ProbedDevice,
               public sdk::BuildsAhead,
               public sdk::HasSensors,
               public sdk::HasVariants {};

/// Called before the first KawPow dataset is built. Throws ADIT_UNSUPPORTED if the card has no compiler.
using FindCompiler = std::function<kawpow::Compiler()>;

/// Throws ADIT_INVALID_ARGUMENT if the runtime's kernels are not of this version of the interface.
std::unique_ptr<Device> make_device(std::unique_ptr<Runtime> runtime, const sdk::Options& options,
                                    FindCompiler find_compiler);

}  // namespace adit::gpu
