// The device that every GPU plugin opens, and the options that they share.
#pragma once

#include <adit/plugin.hpp>
#include <memory>
#include <optional>
#include <string>

#include "common/kawpow_kernels.hpp"
#include "common/kernel_interface.hpp"
#include "common/runtime.hpp"

namespace adit::gpu {

inline constexpr adit_option_info dataset_chunks_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_INTEGER,
    .name = "dataset_chunks",
    .description = "Spread the dataset over at least this many buffers",
    .minimum = 1,
    .maximum = ADIT_MAX_CHUNKS};

inline constexpr adit_option_info kernel_file_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "kernel_file",
    .description = "Load the kernels from this file instead of the embedded ones"};

/// `choices` ends in a null.
constexpr adit_option_info architecture_option(const char* const* choices) {
    return {.struct_size = sizeof(adit_option_info),
            .type = ADIT_OPTION_TEXT,
            .name = "architecture",
            .description = "Use this architecture's embedded kernels instead of the best ones for the card",
            .choices = choices};
}

/// The content of the kernel_file, if the user named one. Throws ADIT_INVALID_ARGUMENT if it is unreadable,
/// empty, cut short or too large, or if an architecture is forced as well.
std::optional<std::string> read_kernel_file(const sdk::Options& options);

/// Its bases name the extensions of the GPU plugins.
class Device : public sdk::ProbedDevice, public sdk::BuildsAhead, public sdk::HasSensors {};

/// Called before the first KawPow dataset is built. Throws ADIT_UNSUPPORTED if the card has no compiler.
using FindCompiler = std::function<kawpow::Compiler()>;

/// Throws ADIT_INVALID_ARGUMENT if the runtime's kernels are not of this version of the interface.
std::unique_ptr<Device> make_device(std::unique_ptr<Runtime> runtime, const sdk::Options& options,
                                    FindCompiler find_compiler);

}  // namespace adit::gpu
