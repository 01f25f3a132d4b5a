// libhiprtc.so.6: the calls of hipRTC that the HIP plugin makes, served by clang.
#include <filesystem>
#include <string>

#include "amd_emulator/basics.hpp"
#include "amd_emulator/llvm_tools.hpp"
#include "amd_emulator/settings.hpp"

namespace adit::emulator {
namespace {

// These are values of hiprtcResult.
enum Status { success = 0, compilation_failed = 6 };

struct Compilation {
    std::string source;
    std::string code;
    std::string log;
};

// Finds which of the HIP plugin's modules a source holds, and puts the OpenCL plugin's in its place. What the
// plugin has put in front of it, such as a period's program, suits both.
std::string with_opencl_source(std::string source) {
    const std::filesystem::path hip_folder = std::filesystem::path(ADIT_HIP_SOURCE).parent_path();
    for (const auto& opencl : std::filesystem::directory_iterator(settings().opencl_folder)) {
        if (opencl.path().extension() != ".cl") {
            continue;
        }
        const std::string hip = content_of(hip_folder / opencl.path().filename().replace_extension(".hip"));
        if (const std::size_t start = source.find(hip); start != std::string::npos) {
            return source.replace(start, hip.size(), content_of(opencl.path()));
        }
    }
    fail("error: the source holds none of the modules in " + hip_folder.string());
}

std::string compile_with_options(std::string source, int option_count, const char** options) {
    std::string architecture;
    for (int index = 0; index < option_count; ++index) {
        std::string_view option = options[index];
        const std::string name(take_until(option, '='));
        if (name == "--gpu-architecture" || name == "--offload-arch") {
            architecture = option;
        } else if (name.starts_with("-D")) {
            source.insert(
                0, "#define " + name.substr(2) + ' ' + std::string(option.empty() ? "1" : option) + '\n');
        } else if (name != "-O3") {
            fail("error: the emulator does not know the option " + name);
        }
    }
    return settings().opencl_folder.empty()
               ? compile(source, Language::hip, architecture)
               : compile(with_opencl_source(source), Language::opencl, architecture);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* hiprtcGetErrorString(int status) {
    return status == success ? "HIPRTC_SUCCESS" : "HIPRTC_ERROR_COMPILATION";
}

int hiprtcCreateProgram(Compilation** program, const char* source, const char* /*name*/, int /*header_count*/,
                        const char** /*headers*/, const char** /*header_names*/) {
    *program = new Compilation{source};
    return success;
}

int hiprtcDestroyProgram(Compilation** program) {
    delete *program;
    return success;
}

int hiprtcCompileProgram(Compilation* program, int option_count, const char** options) {
    try {
        program->code = compile_with_options(program->source, option_count, options);
    } catch (const std::exception& error) {
        program->log = error.what();
        return compilation_failed;
    }
    return success;
}

int hiprtcGetProgramLogSize(Compilation* program, std::size_t* bytes) {
    *bytes = program->log.size();
    return success;
}

int hiprtcGetProgramLog(Compilation* program, char* log) {
    program->log.copy(log, std::string::npos);
    return success;
}

int hiprtcGetCodeSize(Compilation* program, std::size_t* bytes) {
    *bytes = program->code.size();
    return success;
}

int hiprtcGetCode(Compilation* program, char* code) {
    program->code.copy(code, std::string::npos);
    return success;
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace adit::emulator
