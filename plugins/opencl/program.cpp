#include "opencl/program.hpp"

#include <adit/plugin.hpp>

#include "common/compiler_log.hpp"
#include "common/program_cache.hpp"

namespace adit::opencl {
namespace {

cl_int build(const Owned<cl_program>& program, const Device& device, const std::string& options) {
    return api().clBuildProgram(program.get(), 1, &device.handle, options.c_str(), nullptr, nullptr);
}

// Null if the driver no longer takes it.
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

// Empty if the driver gives none.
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

}  // namespace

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

Owned<cl_program> build_program(const adit_host& host, cl_context context, const Device& device,
                                std::string_view source, const std::string& options) {
    const auto platform = [&](cl_platform_info name) {
        return text_of(query(api().clGetPlatformInfo, device.platform, name));
    };
    const DeviceFacts& facts = device.facts;
    const gpu::CachedProgram cached(
        host, {.device = platform(CL_PLATFORM_NAME) + '\n' + facts.text(CL_DEVICE_NAME),
               .driver = platform(CL_PLATFORM_VERSION) + '\n' + facts.text(CL_DEVICE_VERSION) + '\n' +
                         facts.text(CL_DRIVER_VERSION),
               .options = options,
               .source = source});
    if (const std::optional<std::string> binary = cached.load()) {
        if (Owned<cl_program> program = from_binary(context, device, *binary, options)) {
            sdk::log(host, ADIT_LOG_DEBUG, "found the compiled kernels in the cache");
            return program;
        }
    }
    Owned<cl_program> program = from_source(context, device, source, options);
    cached.store(binary_of(program));
    return program;
}

}  // namespace adit::opencl
