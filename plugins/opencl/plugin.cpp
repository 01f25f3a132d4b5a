// The OpenCL plugin: compiles the kernels for any device. The rest is shared with the other GPU plugins.
#include <adit/plugin.hpp>

#include "common/device/device.hpp"
#include "common/device/paged_memory.hpp"
#include "common/embedded.hpp"
#include "common/runtime/compilation.hpp"
#include "opencl/compiler.hpp"
#include "opencl/runtime.hpp"

namespace adit::opencl {
namespace {

constexpr adit_option_info lane_exchange_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "lane_exchange",
    .description = "Try only this way of passing data between threads before local memory",
    .choices = exchange_names};

std::string embedded_source() {
    return std::string(gpu::embedded("kernels.cl")).append(gpu::embedded("lane_check.cl"));
}

void check_lanes(Runtime& runtime) {
    gpu::Kernel kernel = runtime.find_kernel("adit_check_lanes");
    if (kernel == nullptr) {
        return;  // A kernel_file need not have it.
    }
    const gpu::Buffer count = gpu::allocate_buffer(runtime, sizeof(gpu::u32));
    const auto staging = std::static_pointer_cast<gpu::u32>(runtime.allocate_staging(sizeof(gpu::u32)));
    const std::span right_threads(staging.get(), 1);
    right_threads[0] = 0;
    runtime.write(0, count, 0, std::as_bytes(right_threads));
    gpu::launch(runtime, 0, kernel, 1, ADIT_BLOCK_THREADS, count);
    runtime.read(0, count, 0, std::as_writable_bytes(right_threads));
    runtime.wait(0);
    if (right_threads[0] != ADIT_BLOCK_THREADS) {
        throw sdk::Error(ADIT_UNSUPPORTED, "it gives threads the wrong lanes' values");
    }
}

// Loads the kernels with the first exchange that compiles and passes its test, and returns that exchange.
Exchange load_best(const adit_host& host, const Device& device, Runtime& runtime,
                   const std::optional<std::string>& kernel_file, const std::vector<Exchange>& exchanges) {
    const std::string source = kernel_file.value_or(embedded_source());
    const auto build = kernel_file ? build_program : build_embedded;
    const std::string& card = runtime.traits().name;
    for (std::size_t i = 0;; ++i) {
        const Exchange& exchange = exchanges.at(i);
        const bool is_last = i + 1 == exchanges.size();
        try {
            runtime.use(build(host, runtime.context(), device, source, exchange.options));
            if (!is_last) {
                check_lanes(runtime);
            }
            sdk::log(host, ADIT_LOG_DEBUG, card + " uses the " + exchange.name + " lane exchange");
            return exchange;
        } catch (const sdk::Error& error) {
            if (is_last || error.status() != ADIT_UNSUPPORTED) {
                throw sdk::Error(error.status(), card + ": " + error.what());
            }
            sdk::log(host, ADIT_LOG_WARNING,
                     card + " does without the " + exchange.name + " lane exchange: " + error.what());
        }
    }
}

struct Backend : gpu::Backend<lane_exchange_option> {
    static constexpr const char* name = "opencl";
    static constexpr const char* architectures[] = {"source", nullptr};

    static std::vector<adit_device_info> enumerate(const adit_host& host) {
        gpu::confine_nvidia_cache(host);
        std::vector<adit_device_info> found;
        for (const Device& device : list_devices()) {
            found.push_back(device.info);
        }
        return found;
    }

    static std::unique_ptr<gpu::Device> open(const adit_host& host, const std::string& id,
                                             const sdk::Options& chosen) {
        const std::optional<std::string> kernel_file = gpu::read_kernel_file(chosen);
        gpu::confine_nvidia_cache(host);
        const Device device = device_named(id);
        if (device.info.problem[0] != '\0') {
            throw sdk::Error(ADIT_UNSUPPORTED, device.facts.traits().name + ": " + device.info.problem);
        }
        const std::vector<Exchange> exchanges =
            device.facts.exchanges(chosen.text(lane_exchange_option.name));
        auto runtime = std::make_unique<Runtime>(device);
        Exchange exchange;
        try {
            exchange = load_best(host, device, *runtime, kernel_file, exchanges);
        } catch (const sdk::Error& error) {
            if (kernel_file && error.status() == ADIT_UNSUPPORTED) {
                throw sdk::Error(ADIT_INVALID_ARGUMENT, std::string("kernel_file on ") + error.what());
            }
            throw;
        }
        const auto find_compiler = [&host, context = runtime->context(), device, exchange] {
            return progpow_compiler(host, context, device, exchange);
        };
        const auto load_module = [&host, context = runtime->context(), device,
                                  exchange](const std::string& module) {
            return module_of(
                build_embedded(host, context, device, gpu::embedded(module + ".cl"), exchange.options));
        };
        return gpu::make_device(host, std::move(runtime), chosen, {find_compiler, load_module});
    }
};

}  // namespace
}  // namespace adit::opencl

const adit_plugin* adit_plugin_entry(std::uint32_t /*host_abi_major*/) {
    return adit::sdk::plugin_table<adit::opencl::Backend>();
}
