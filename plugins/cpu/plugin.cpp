// The CPU plugin: all of the machine's processors as one device.
#include "algorithms/algorithm.hpp"
#include "device.hpp"
#include "kernel.hpp"
#include "machine.hpp"

#include <adit/plugin.hpp>

namespace adit::cpu {
namespace {

constexpr std::string_view device_id = "cpu";

constexpr adit_option_info threads_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_INTEGER,
    .name = "threads",
    .description = "Threads that hash and build. The default is one for each that the process may use.",
    .minimum = 1,
    .maximum = 4096};

constexpr const char* simd_choices[] = {"auto", "avx512", "avx2", "portable", nullptr};

constexpr adit_option_info simd_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "simd",
    .description = "The instruction set. The default, auto, takes the widest that the processor has.",
    .choices = simd_choices};

const Kernel& choose_kernel(const std::string& simd) {
    for (const Kernel& kernel : kernels()) {
        if ((simd == "auto" || simd == kernel.option) && kernel.is_supported()) {
            return kernel;
        }
    }
    throw sdk::Error(ADIT_UNSUPPORTED, "this processor cannot run simd=" + simd);
}

/// Lists the table's hash functions whose families this plugin has, and then a null.
std::vector<const char*> supported_algorithms() {
    std::vector<const char*> names;
    for (const algorithms::HashFunction* function : algorithms::hash_functions()) {
        if (kernels().back().hash_group_for(*function) != nullptr) {
            names.push_back(function->name().data());
        }
    }
    names.push_back(nullptr);
    return names;
}

struct Backend {
    static constexpr const char* name = "cpu";
    static constexpr const char* version = ADIT_VERSION;
    static inline const std::vector<const char*> algorithm_list = supported_algorithms();
    static inline const char* const* const algorithms = algorithm_list.data();
#ifdef __x86_64__
    static constexpr const char* architectures[] = {"avx512", "avx2", "portable", nullptr};
#else
    static constexpr const char* architectures[] = {"portable", nullptr};
#endif
    static constexpr const adit_option_info* options[] = {&threads_option, &simd_option, nullptr};

    static std::vector<adit_device_info> enumerate(const adit_host& /*host*/) {
        adit_device_info info{.kind = ADIT_DEVICE_CPU,
                              .priority = ADIT_PRIORITY_NATIVE,
                              .compute_units = usable_threads(),
                              .memory_bytes = total_memory()};
        sdk::set_text(info.id, device_id);
        sdk::set_text(info.name, processor_name());
        sdk::set_text(info.vendor, processor_vendor());
        sdk::set_text(info.kernel, choose_kernel("auto").label);
        return {info};
    }

    static std::unique_ptr<sdk::ProbedDevice> open(const adit_host& /*host*/, const std::string& id,
                                                   const sdk::Options& chosen) {
        if (id != device_id) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT, "the CPU plugin has no device " + id);
        }
        const std::int64_t threads = chosen.integer(threads_option.name, usable_threads());
        if (threads < threads_option.minimum || threads > threads_option.maximum) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT,
                             "threads is 1 to " + std::to_string(threads_option.maximum));
        }
        return open_device(choose_kernel(chosen.text(simd_option.name, "auto")), threads);
    }
};

}  // namespace
}  // namespace adit::cpu

const adit_plugin* adit_plugin_entry(std::uint32_t /*host_abi_major*/) {
    return adit::sdk::plugin_table<adit::cpu::Backend>();
}
