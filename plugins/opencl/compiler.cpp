#include "opencl/compiler.hpp"

#include <adit/plugin.hpp>

#include "common/embedded.hpp"
#include "common/runtime/compilation.hpp"

namespace adit::opencl {
namespace {

cl_int build(const Owned<cl_program>& program, const Device& device, const std::string& options) {
    return api().clBuildProgram(program.get(), 1, &device.handle, options.c_str(), nullptr, nullptr);
}

// Returns null if the driver no longer accepts the binary.
Owned<cl_program> from_binary(cl_context context, const Device& device, const std::string& binary,
                              const std::string& options) {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    cl_program handle =
        api().clCreateProgramWithBinary(context, 1, &device.handle, &size, &bytes, nullptr, nullptr);
    if (handle == nullptr) {
        return nullptr;
    }
    const Owned<cl_program> program(handle, api().clReleaseProgram);
    return build(program, device, options) == CL_SUCCESS ? program : nullptr;
}

// Returns an empty string if the driver gives no binary.
std::string binary_of(const Owned<cl_program>& program) {
    std::size_t size = 0;
    api().clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
    std::string binary(size, '\0');
    char* bytes = binary.data();
    if (size == 0 || api().clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof bytes,
                                            static_cast<void*>(&bytes), nullptr) != CL_SUCCESS) {
        return {};
    }
    return binary;
}

Owned<cl_program> from_source(cl_context context, const Device& device, std::string_view source,
                              const std::string& options) {
    const std::size_t size = source.size();
    const char* text = source.data();
    auto program = create("load the kernels' source", api().clReleaseProgram, api().clCreateProgramWithSource,
                          context, 1, &text, &size);
    const cl_int status = build(program, device, options);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        const std::string log =
            text_of(query(api().clGetProgramBuildInfo, program.get(), device.handle, CL_PROGRAM_BUILD_LOG));
        throw sdk::Error(ADIT_UNSUPPORTED, "the kernels do not compile: " + gpu::first_error(log));
    }
    check(status, "compile the kernels", ADIT_UNSUPPORTED);
    return program;
}

gpu::SearchKernels search_kernels(const Owned<cl_program>& program, std::uint32_t block_threads) {
    const auto find = [&](const char* name) {
        return create("load a KawPow kernel", api().clReleaseKernel, api().clCreateKernel, program.get(),
                      gpu::entry_point(name).c_str());
    };
    // A kernel keeps its program.
    const auto both = std::make_shared<std::pair<Owned<cl_kernel>, Owned<cl_kernel>>>(
        find("kawpow_search"), find("kawpow_search_split"));
    return {both->first.get(), both->second.get(), block_threads, both};
}

}  // namespace

Owned<cl_program> build_program(const adit_host& host, cl_context context, const Device& device,
                                std::string_view source, const std::string& options) {
    const auto platform = [&](cl_platform_info name) {
        return text_of(query(api().clGetPlatformInfo, device.platform, name));
    };
    const DeviceFacts& facts = device.facts;
    const os::DiskCache cache = gpu::program_cache(host);
    const std::string key =
        gpu::program_key(platform(CL_PLATFORM_NAME) + '\n' + facts.text(CL_DEVICE_NAME),
                         platform(CL_PLATFORM_VERSION) + '\n' + facts.text(CL_DEVICE_VERSION) + '\n' +
                             facts.text(CL_DRIVER_VERSION),
                         options, source);
    if (const std::optional<std::string> binary = cache.load(key)) {
        if (Owned<cl_program> program = from_binary(context, device, *binary, options)) {
            sdk::log(host, ADIT_LOG_DEBUG, "found the compiled kernels in the cache");
            return program;
        }
    }
    Owned<cl_program> program = from_source(context, device, source, options);
    if (const std::string binary = binary_of(program); !binary.empty()) {
        cache.store(key, binary);
    }
    return program;
}

gpu::progpow::Compiler progpow_compiler(const adit_host& host, cl_context context, const Device& device,
                                        const Exchange& exchange) {
    const auto with = [&](const std::string& options, std::uint32_t block_threads) {
        return [=](const gpu::progpow::Program& program) -> gpu::progpow::Loader {
            const std::string source = gpu::progpow::complete_source(gpu::embedded("kawpow.cl"), program);
            // Building a program loads it too.
            return [kernels = search_kernels(from_source(context, device, source, options), block_threads)] {
                return kernels;
            };
        };
    };
    gpu::progpow::Compiler usual = with(exchange.options, ADIT_KAWPOW_THREADS);
    if (exchange.name != "ptx" || device.facts.nvidia_capability() != 900) {
        return usual;
    }
    // The driver allows more local memory than it reports.
    return gpu::progpow::first_that_works(
        host, {{"its wide blocks", with(exchange.options + " -DADIT_KAWPOW_WIDE", ADIT_KAWPOW_WIDE_THREADS)},
               {"its usual blocks", usual}});
}

}  // namespace adit::opencl
