// The CUDA plugin: finds NVIDIA cards and loads their kernels. The rest is shared with the other GPU plugins.
#include <adit/plugin.hpp>
#include <functional>

#include "common/driver_cache.hpp"
#include "common/gpu_device.hpp"
#include "cuda/kernel_choice.hpp"
#include "cuda/runtime.hpp"

namespace adit::cuda {
namespace {

std::vector<Image> embedded_images() {
    return list_images(gpu::embedded_files(), ADIT_CUBIN_CUDA);
}

Card card_of(const Driver& driver, int handle, const adit_device_info& info) {
    return {.name = gpu::traits_of(info).name,
            .capability = 10 * driver.attribute(handle, Attribute::capability_major) +
                          driver.attribute(handle, Attribute::capability_minor),
            .driver_cuda = driver.cuda_version()};
}

adit_device_info describe(const Driver& driver, int handle) {
    adit_device_info info = driver.api().describe(handle);
    sdk::set_text(info.vendor, "nvidia");
    info.compute_units = driver.attribute(handle, Attribute::compute_units);
    const Card card = card_of(driver, handle, info);
    try {
        sdk::set_text(info.kernel, choose_images(embedded_images(), card).front().label());
    } catch (const sdk::Error& error) {
        sdk::set_text(info.problem, error.what());
    }
    return info;
}

// Only the driver knows for sure what it can load, so a refusal moves on to the next image.
void load_best(const adit_host& host, const Driver& driver, Runtime& runtime,
               const std::vector<Image>& images) {
    const std::string& card = runtime.traits().name;
    std::string refusals;
    for (const Image& image : images) {
        const int status = runtime.load(image.content.data());
        if (status == 0) {
            sdk::log(host, refusals.empty() ? ADIT_LOG_DEBUG : ADIT_LOG_WARNING,
                     (card + " runs the " + image.label() + " kernels").append(refusals));
            return;
        }
        if (status == gpu::DriverApi::out_of_memory) {
            driver.api().check(status, "load the kernels");
        }
        refusals += "; the driver refused " + image.label() + " with " + driver.api().status_name(status);
    }
    throw sdk::Error(ADIT_UNSUPPORTED, card + " has no kernels" + refusals);
}

// The driver compiles a skeleton of PTX with the program put into it, so nothing else has to be installed.
gpu::kawpow::Compiler kawpow_compiler(const adit_host& host, const Runtime& runtime, const Card& card) {
    std::vector<gpu::kawpow::NamedCompiler> compilers;
    for (const Image& skeleton : choose_images(list_images(gpu::embedded_files(), 0, "kawpow_"), card)) {
        compilers.push_back(
            {"its " + skeleton.label(), std::bind_front(&Runtime::compile_kawpow, &runtime, skeleton)});
    }
    return gpu::kawpow::first_that_works(host, std::move(compilers));
}

struct Backend {
    static constexpr const char* name = "cuda";
    static constexpr const char* version = ADIT_VERSION;
    static constexpr const char* algorithms[] = {"ethash", "kawpow", nullptr};
    static constexpr const char* architectures[] = {ADIT_CUDA_ARCHITECTURES, nullptr};
    static constexpr const char* forcible[] = {ADIT_CUDA_ARCHITECTURES, ADIT_CUDA_PTX_ARCHITECTURES, nullptr};
    static constexpr adit_option_info architecture = gpu::architecture_option(forcible);
    static constexpr const adit_option_info* options[] = {&gpu::dataset_chunks_option,
                                                          &gpu::hashes_in_flight_option,
                                                          &gpu::nonces_per_thread_option,
                                                          &gpu::longest_batch_option,
                                                          &gpu::kernel_file_option,
                                                          &architecture,
                                                          nullptr};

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

        auto runtime = std::make_unique<Runtime>(driver, handle, info);
        if (kernel_file) {
            runtime->load_kernel_file(*kernel_file);
        } else {
            const std::string forced = chosen.text(architecture.name);
            const std::vector<Image> images = choose_images(embedded_images(), card, forced);
            load_best(host, driver, *runtime, images);
            card.capability = forced.empty() ? card.capability : images.front().capability;
        }
        const auto find_compiler = [&host, &runtime = *runtime, card] {
            return kawpow_compiler(host, runtime, card);
        };
        return gpu::make_device(std::move(runtime), chosen, find_compiler);
    }
};

}  // namespace
}  // namespace adit::cuda

const adit_plugin* adit_plugin_entry(std::uint32_t /*host_abi_major*/) {
    return adit::sdk::plugin_table<adit::cuda::Backend>();
}
