#include "opencl/compiler.hpp"

#include <adit/plugin.hpp>
#include <algorithm>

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

Owned<cl_program> build_cached(const adit_host& host, const os::DiskCache& cache, cl_context context,
                               const Device& device, std::string_view source, const std::string& options) {
    const auto platform = [&](cl_platform_info name) {
        return text_of(query(api().clGetPlatformInfo, device.platform, name));
    };
    const DeviceFacts& facts = device.facts;
    const std::string key =
        gpu::program_key(platform(CL_PLATFORM_NAME) + '\n' + facts.text(CL_DEVICE_NAME),
                         platform(CL_PLATFORM_VERSION) + '\n' + facts.text(CL_DEVICE_VERSION) + '\n' +
                             facts.text(CL_DRIVER_VERSION),
                         options, source);
    Owned<cl_program> program;
    const auto compile = [&] {
        program = from_source(context, device, source, options);
        return binary_of(program);
    };
    const std::string binary = cache.load_or_make(key, compile);
    if (program) {
        return program;
    }
    program = from_binary(context, device, binary, options);
    if (program) {
        sdk::log(host, ADIT_LOG_DEBUG, "found the compiled kernels in the cache");
    } else {
        cache.store(key, compile());
    }
    return program;
}

gpu::progpow::ShapeLimits shape_limits(const Device& device, const Exchange& exchange) {
    const auto limit = [&]<class Value>(cl_device_info name, Value value) {
        check(api().clGetDeviceInfo(device.handle, name, sizeof value, &value, nullptr),
              "read a card's limits");
        return static_cast<gpu::u32>(std::min<Value>(value, UINT32_MAX));
    };
    const int capability = static_cast<int>(device.facts.nvidia_capability() / 10);
    gpu::progpow::ShapeLimits limits =
        capability > 0 ? gpu::progpow::nvidia_limits(capability) : gpu::progpow::amd_limits;
    limits.block_threads =
        std::min(limits.block_threads, limit(CL_DEVICE_MAX_WORK_GROUP_SIZE, std::size_t{}));
    // A processor gains nothing from larger blocks, and takes seconds to compile each.
    if (device.info.kind == ADIT_DEVICE_CPU) {
        limits.block_threads = std::min(limits.block_threads, limits.unit_threads / 2);
    }
    // On Hopper the driver allows more local memory than it reports.
    if (capability != 90) {
        limits.block_bytes = std::min(limits.block_bytes, limit(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{}));
    }
    // A subgroup may have only 8 threads.
    limits.allows_one_lane = exchange.name != "subgroup";
    limits.exchange_bytes = exchange.name == "local" ? sizeof(gpu::u32) : 0;
    return limits;
}

}  // namespace

Owned<cl_program> build_embedded(const adit_host& host, cl_context context, const Device& device,
                                 std::string_view source, const std::string& options) {
    return device.info.kind == ADIT_DEVICE_CPU ? from_source(context, device, source, options)
                                               : build_program(host, context, device, source, options);
}

Owned<cl_program> build_program(const adit_host& host, cl_context context, const Device& device,
                                std::string_view source, const std::string& options) {
    return build_cached(host, gpu::program_cache(host), context, device, source, options);
}

// Building a program loads it too, and a kernel keeps its program.
gpu::Module module_of(Owned<cl_program> program) {
    return [program = std::move(program)](const std::string& symbol) {
        return create("load a kernel", api().clReleaseKernel, api().clCreateKernel, program.get(),
                      symbol.c_str());
    };
}

gpu::progpow::Compiler progpow_compiler(const adit_host& host, cl_context context, const Device& device,
                                        const Exchange& exchange) {
    const auto compile = [=, &host](const gpu::progpow::Program& program,
                                    const gpu::progpow::KernelForm& form) -> gpu::progpow::Loader {
        const std::string source = gpu::progpow::complete_source(gpu::embedded("progpow.cl"), program, form);
        std::string options = exchange.options;
        if (exchange.name == "ptx") {
            const gpu::u32 registers = 65536 / (form.shape.blocks * form.shape.block_threads) / 8 * 8;
            options += " -cl-nv-maxrregcount=" + std::to_string(std::min(registers, 128U));
        }
        // A processor has no like card to share with, and its driver would compile again to give a binary.
        const Owned<cl_program> built =
            device.info.kind == ADIT_DEVICE_CPU
                ? from_source(context, device, source, options)
                : build_cached(host, gpu::period_cache(host), context, device, source, options);
        return [kernel = module_of(built)(gpu::progpow::search_entry)] { return kernel; };
    };
    return {shape_limits(device, exchange), compile};
}

}  // namespace adit::opencl
