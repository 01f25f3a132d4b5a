// The CUDA plugin: finds NVIDIA cards and loads their kernels. The rest is shared with the other GPU plugins.
#include <adit/plugin.hpp>
#include <algorithm>
#include <functional>
#include <optional>

#include "common/device/device.hpp"
#include "common/runtime/compilation.hpp"
#include "common/runtime/driver_runtime.hpp"
#include "cuda/driver.hpp"
#include "cuda/kernel_choice.hpp"

namespace adit::cuda {
namespace {

/// Adds what only CUDA has to the runtime that it shares with HIP.
class Runtime final : public gpu::DriverRuntime {
public:
    Runtime(const Driver& driver, int card, const adit_device_info& info, int capability)
        : DriverRuntime(driver.api(), traits_of(driver, card, info), driver.open_context(card)),
          driver_(driver),
          capability_(capability),
          most_reserved_(driver.api().attribute(card, CudaApi::most_persisting_l2_bytes)) {}

    // On an H100 this makes a dataset build 6% faster. Left in place, it would slow the search.
    std::shared_ptr<void> reserve_cache(std::uint64_t bytes) override {
        return most_reserved_ == 0 ? nullptr : driver_.reserve_l2(std::min(bytes, most_reserved_));
    }

    /// The driver compiles a skeleton of PTX with the program put into it, so nothing else has to be
    /// installed. Any thread may call it.
    gpu::progpow::Loader compile(const os::DiskCache& shared, const Card& card,
                                 const gpu::progpow::Program& program,
                                 const gpu::progpow::KernelForm& form) const {
        const std::string prefix = "progpow_" + std::to_string(form.shape.lanes) + "_sm_";
        const Image skeleton = choose_images(list_images(gpu::embedded_files(), 0, prefix), card).front();
        const std::string ptx = gpu::progpow::complete_ptx(skeleton.content, program, form);
        const std::string binary = shared.load_or_make(
            gpu::program_key("cuda", traits().driver_version, std::to_string(capability_), ptx), [&] {
                select_card();
                return driver_.compile(ptx);
            });
        return [this, binary, shared_bytes = form.shape.local_bytes()] {
            auto kernel =
                std::static_pointer_cast<gpu::DriverKernel>(load_module(binary)(gpu::progpow::search_entry));
            driver_.allow_shared_memory(kernel->function, shared_bytes);
            kernel->dynamic_shared_bytes = shared_bytes;
            return kernel;
        };
    }

private:
    static gpu::DeviceTraits traits_of(const Driver& driver, int card, const adit_device_info& info) {
        gpu::DeviceTraits traits = gpu::traits_of(info);
        traits.cache_bytes = driver.api().attribute(card, CudaApi::l2_bytes);
        traits.has_kernel_time_limit = driver.api().attribute(card, CudaApi::kernel_time_limit) != 0;
        traits.driver_version = std::to_string(driver.cuda_version());
        return traits;
    }

    Driver driver_;
    int capability_;
    std::uint64_t most_reserved_;
};

std::vector<Image> embedded_images() {
    return list_images(gpu::embedded_files(), ADIT_CUBIN_CUDA);
}

Card card_of(const Driver& driver, int handle, const adit_device_info& info) {
    return {.name = gpu::traits_of(info).name,
            .capability = 10 * driver.api().attribute(handle, CudaApi::capability_major) +
                          driver.api().attribute(handle, CudaApi::capability_minor),
            .driver_cuda = driver.cuda_version()};
}

adit_device_info describe(const Driver& driver, int handle) {
    adit_device_info info = driver.api().describe(handle);
    sdk::set_text(info.vendor, "nvidia");
    info.compute_units = driver.api().attribute(handle, CudaApi::compute_units);
    const Card card = card_of(driver, handle, info);
    try {
        sdk::set_text(info.kernel, choose_images(embedded_images(), card).front().label());
    } catch (const sdk::Error& error) {
        sdk::set_text(info.problem, error.what());
    }
    return info;
}

// Only the driver knows for sure what it can load, so a refusal moves on to the next image.
void load_best(const adit_host& host, Runtime& runtime, const std::vector<Image>& images) {
    const std::string& card = runtime.traits().name;
    std::string refusals;
    for (const Image& image : images) {
        const int status = runtime.load(image.content.data());
        if (status == 0) {
            sdk::log(host, refusals.empty() ? ADIT_LOG_DEBUG : ADIT_LOG_WARNING,
                     (card + " runs the " + image.label() + " kernels").append(refusals));
            return;
        }
        refusals += "; the driver refused " + image.label() + " with " + runtime.api().status_name(status);
    }
    throw sdk::Error(ADIT_UNSUPPORTED, card + " has no kernels" + refusals);
}

// A card that is given an older architecture's kernels is held to that architecture's limits too.
gpu::progpow::Compiler progpow_compiler(const adit_host& host, const Runtime& runtime, const Card& card) {
    return {gpu::progpow::nvidia_limits(card.capability),
            std::bind_front(&Runtime::compile, &runtime, gpu::period_cache(host), card)};
}

// The driver compiles the PTX, and keeps the result in its own cache. As relocatable code, which is what its
// linker takes, these kernels would need up to three times the registers.
gpu::Module load_module(const Runtime& runtime, const Card& card, const std::string& name) {
    const Image image = choose_images(list_images(gpu::embedded_files(), 0, name + "_sm_"), card).front();
    return runtime.load_module(std::string(image.content));
}

constexpr const char* forcible[] = {ADIT_CUDA_ARCHITECTURES, ADIT_CUDA_PTX_ARCHITECTURES, nullptr};
constexpr adit_option_info architecture_option = gpu::architecture_option(forcible);

struct Backend : gpu::Backend<architecture_option> {
    static constexpr const char* name = "cuda";
    static constexpr const char* architectures[] = {ADIT_CUDA_ARCHITECTURES, nullptr};

    static std::vector<adit_device_info> enumerate(const adit_host& host) {
        gpu::confine_nvidia_cache(host);
        const Driver driver;
        return driver.api().describe_all(host, [&](int card) { return describe(driver, card); });
    }

    static std::unique_ptr<gpu::Device> open(const adit_host& host, const std::string& id,
                                             const sdk::Options& chosen) {
        const std::optional<std::string> kernel_file = gpu::read_kernel_file(chosen);
        gpu::confine_nvidia_cache(host);
        const Driver driver;
        const int handle = driver.api().card_named(id);
        const adit_device_info info = describe(driver, handle);
        Card card = card_of(driver, handle, info);

        auto runtime = std::make_unique<Runtime>(driver, handle, info, card.capability);
        if (kernel_file) {
            runtime->load_kernel_file(*kernel_file);
        } else {
            const std::string forced = chosen.text(architecture_option.name);
            const std::vector<Image> images = choose_images(embedded_images(), card, forced);
            load_best(host, *runtime, images);
            card.capability = forced.empty() ? card.capability : images.front().capability;
        }
        const gpu::Compilers compilers{
            std::bind_front(progpow_compiler, std::cref(host), std::cref(*runtime), card),
            std::bind_front(load_module, std::cref(*runtime), card)};
        return gpu::make_device(host, std::move(runtime), chosen, compilers);
    }
};

}  // namespace
}  // namespace adit::cuda

const adit_plugin* adit_plugin_entry(std::uint32_t /*host_abi_major*/) {
    return adit::sdk::plugin_table<adit::cuda::Backend>();
}
