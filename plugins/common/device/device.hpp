// The device that every GPU plugin opens. It mines on any Runtime.
#pragma once

#include <adit/plugin.hpp>
#include <memory>

#include "common/device/family.hpp"
#include "common/device/options.hpp"

namespace adit::gpu {

/// The base classes decide which extensions the GPU plugins have.
class Device : public sdk::ProbedDevice,
               public sdk::BuildsAhead,
               public sdk::HoldsPartialDatasets,
               public sdk::HasSensors,
               public sdk::HasVariants {};

/// Throws ADIT_INVALID_ARGUMENT if the runtime's kernels are not of this version of the interface.
std::unique_ptr<Device> make_device(const adit_host& host, std::unique_ptr<Runtime> runtime,
                                    const sdk::Options& options, const Compilers& compilers);

/// The members that the backends of all GPU plugins give to sdk::plugin_table(). Each adds one option.
template <const adit_option_info& OwnOption>
struct Backend {
    static constexpr const char* version = ADIT_VERSION;
    static inline const char* const* const algorithms = algorithm_names();
    static constexpr const adit_option_info* options[] = {&dataset_chunks_option,
                                                          &hashes_in_flight_option,
                                                          &nonces_per_thread_option,
                                                          &longest_batch_option,
                                                          &block_size_option,
                                                          &tables_option,
                                                          &lanes_option,
                                                          &memory_limit_option,
                                                          &missing_pages_option,
                                                          &kernel_file_option,
                                                          &OwnOption,
                                                          nullptr};
};

}  // namespace adit::gpu
