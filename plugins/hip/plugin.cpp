// The HIP plugin: finds AMD cards and loads their kernels. The rest is shared with the other GPU plugins.
#include <adit/plugin.hpp>
#include <functional>
#include <set>

#include "common/device/device.hpp"
#include "common/embedded.hpp"
#include "common/runtime/compilation.hpp"
#include "common/runtime/driver_runtime.hpp"
#include "hip/compiler.hpp"

namespace adit::hip {
namespace {

constexpr const char* from_source = "source";

std::string_view code_object(const std::string& architecture) {
    return gpu::embedded(architecture + ".co");
}

// ROCm does not copy an image that it loads, and may read it as long as the module lasts.
const std::string& keep_forever(std::string image) {
    static std::set<std::string> images;
    return *images.insert(std::move(image)).first;
}

std::string no_code_object(const std::string& architecture) {
    return "this build has no code object for " + architecture;
}

adit_device_info describe(const Library& library, int card) {
    adit_device_info info = library.describe(card);
    const std::string architecture = architecture_of(library.target(card));
    if (!code_object(architecture).empty()) {
        sdk::set_text(info.kernel, architecture + " binary");
        return info;
    }
    try {
        const Compiler is_installed(library);
        sdk::set_text(info.kernel, architecture + " source, by hipRTC");
    } catch (const sdk::Error& error) {
        sdk::set_text(info.problem, no_code_object(architecture) + ", and " + error.what());
    }
    return info;
}

/// Loads an embedded code object onto a card, or else compiles the kernels' source for it.
class KernelLoader {
public:
    KernelLoader(const adit_host& host, const Library& library, int card, gpu::DriverRuntime& runtime)
        : host_(host), library_(library), runtime_(runtime), target_(library.target(card)) {}

    void load_best() {
        const std::string architecture = architecture_of(target_);
        const std::string fault = load_binary(architecture);
        if (fault.empty()) {
            return;
        }
        sdk::log(host_, code_object(architecture).empty() ? ADIT_LOG_INFO : ADIT_LOG_WARNING,
                 runtime_.traits().name + " gets its kernels from hipRTC: " + fault);
        if (const std::string second_fault = load_source(); !second_fault.empty()) {
            refuse(ADIT_UNSUPPORTED, fault + ", and " + second_fault);
        }
    }

    void load_forced(const std::string& architecture) {
        const std::string fault = architecture == from_source ? load_source() : load_binary(architecture);
        if (!fault.empty()) {
            refuse(ADIT_INVALID_ARGUMENT, fault);
        }
    }

private:
    // Each of these three returns what went wrong, or an empty string on success.
    std::string load_image(std::string_view image, const std::string& label) {
        const int status = runtime_.load(image.begin());
        return status == 0 ? ""
                           : "the runtime refused " + label + " with " + library_.api().status_name(status);
    }

    std::string load_binary(const std::string& architecture) {
        const std::string_view image = code_object(architecture);
        return image.empty() ? no_code_object(architecture)
                             : load_image(image, "the " + architecture + " binary");
    }

    std::string load_source() {
        std::string code;
        try {
            code =
                Compiler(library_).compile(gpu::program_cache(host_), gpu::embedded("kernels.hip"), target_);
        } catch (const sdk::Error& error) {
            return error.what();
        }
        return load_image(keep_forever(std::move(code)), "hipRTC's code");
    }

    [[noreturn]] void refuse(adit_status status, const std::string& cause) const {
        throw sdk::Error(status, runtime_.traits().name + " is " + architecture_of(target_) + ": " + cause);
    }

    const adit_host& host_;
    const Library& library_;
    gpu::DriverRuntime& runtime_;
    std::string target_;
};

gpu::progpow::Compiler progpow_compiler(const adit_host& host, const Library& library, int card,
                                        const gpu::DriverRuntime& runtime) {
    const auto compile = [&runtime, compiler = Compiler(library), shared = gpu::period_cache(host),
                          target = library.target(card)](
                             const gpu::progpow::Program& program,
                             const gpu::progpow::KernelForm& form) -> gpu::progpow::Loader {
        const std::string source = gpu::progpow::complete_source(gpu::embedded("progpow.hip"), program, form);
        return [&runtime, binary = compiler.compile(shared, source, target)] {
            return runtime.load_module(binary)(gpu::progpow::search_entry);
        };
    };
    return {gpu::progpow::amd_limits, compile};
}

gpu::Module load_module(const adit_host& host, const Library& library, int card,
                        const gpu::DriverRuntime& runtime, const std::string& name) {
    return runtime.load_module(Compiler(library).compile(gpu::program_cache(host),
                                                         gpu::embedded(name + ".hip"), library.target(card)));
}

constexpr const char* forcible[] = {ADIT_HIP_ARCHITECTURES, from_source, nullptr};
constexpr adit_option_info architecture_option = gpu::architecture_option(forcible);

struct Backend : gpu::Backend<architecture_option> {
    static constexpr const char* name = "hip";
    static constexpr const char* architectures[] = {ADIT_HIP_ARCHITECTURES, nullptr};

    static std::vector<adit_device_info> enumerate(const adit_host& host) {
        const Library library;
        return library.api().describe_all(host, [&](int card) { return describe(library, card); });
    }

    static std::unique_ptr<gpu::Device> open(const adit_host& host, const std::string& id,
                                             const sdk::Options& chosen) {
        const std::optional<std::string> kernel_file = gpu::read_kernel_file(chosen);
        const Library library;
        const int card = library.api().card_named(id);
        gpu::DeviceTraits traits = gpu::traits_of(library.describe(card));
        traits.driver_version = std::to_string(library.version());

        auto runtime = std::make_unique<gpu::DriverRuntime>(library.api(), traits, library.open(card));
        KernelLoader loader(host, library, card, *runtime);
        if (kernel_file) {
            runtime->load_kernel_file(keep_forever(*kernel_file));
        } else if (const std::string forced = chosen.text(architecture_option.name); !forced.empty()) {
            loader.load_forced(forced);
        } else {
            loader.load_best();
        }
        const gpu::Compilers compilers{
            std::bind_front(progpow_compiler, std::cref(host), library, card, std::cref(*runtime)),
            std::bind_front(load_module, std::cref(host), library, card, std::cref(*runtime))};
        return gpu::make_device(host, std::move(runtime), chosen, compilers);
    }
};

}  // namespace
}  // namespace adit::hip

const adit_plugin* adit_plugin_entry(std::uint32_t /*host_abi_major*/) {
    return adit::sdk::plugin_table<adit::hip::Backend>();
}
