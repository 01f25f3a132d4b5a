// hipRTC over NVRTC, whose calls are the same but for their names. It compiles the plugin's source to PTX.
#include <nvrtc.h>

#include <array>
#include <string>

#include "common/embedded.hpp"

#pragma GCC visibility push(default)
extern "C" {

// NVRTC has no vector extension.
int hiprtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int header_count,
                        const char** headers, const char** header_names) {
    const std::string vector = "typedef u32 u32x4 __attribute__((ext_vector_type(4)));";
    std::string text = std::string(adit::gpu::embedded_files().front().content) + source;
    text.replace(text.find(vector), vector.size(), "typedef uint4 u32x4;");
    return nvrtcCreateProgram(program, text.c_str(), name, header_count, headers, header_names);
}
int hiprtcCompileProgram(nvrtcProgram program, int /*option_count*/, const char** /*options*/) {
    const std::array options{"-w", "-D__GFX10__", "-Daddress_space(number)="};
    return nvrtcCompileProgram(program, options.size(), options.data());
}
int hiprtcDestroyProgram(nvrtcProgram* program) {
    return nvrtcDestroyProgram(program);
}
const char* hiprtcGetErrorString(nvrtcResult status) {
    return nvrtcGetErrorString(status);
}
int hiprtcGetProgramLogSize(nvrtcProgram program, std::size_t* bytes) {
    return nvrtcGetProgramLogSize(program, bytes);
}
int hiprtcGetProgramLog(nvrtcProgram program, char* log) {
    return nvrtcGetProgramLog(program, log);
}
int hiprtcGetCodeSize(nvrtcProgram program, std::size_t* bytes) {
    return nvrtcGetPTXSize(program, bytes);
}
int hiprtcGetCode(nvrtcProgram program, char* code) {
    return nvrtcGetPTX(program, code);
}
}
#pragma GCC visibility pop
