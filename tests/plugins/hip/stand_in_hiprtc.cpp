// A hipRTC that compiles nothing, but tells what it was asked to.
#include "plugins/hip/stand_in_hip.hpp"

using namespace adit::stand_in;

namespace {

struct Program {
    std::string source;
    std::string code;
};

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* hiprtcGetErrorString(int /*status*/) {
    return "HIPRTC_ERROR_COMPILATION";
}
int hiprtcCreateProgram(void** program, const char* source, const char* /*name*/, int /*header_count*/,
                        const char** /*headers*/, const char** /*header_names*/) {
    *program = new Program{source};
    ++rig().live_objects;
    return 0;
}
int hiprtcDestroyProgram(void** program) {
    delete static_cast<Program*>(*program);
    --rig().live_objects;
    return 0;
}
int hiprtcCompileProgram(void* program, int /*option_count*/, const char** options) {
    rocm().compiled.push_back(static_cast<Program*>(program)->source);
    static_cast<Program*>(program)->code = std::string(compiled_code) + options[0];
    return rocm().compiler_log.empty() ? 0 : 6;
}
int hiprtcGetProgramLogSize(void* /*program*/, std::size_t* bytes) {
    *bytes = rocm().compiler_log.size();
    return 0;
}
int hiprtcGetProgramLog(void* /*program*/, char* log) {
    rocm().compiler_log.copy(log, std::string::npos);
    return 0;
}
int hiprtcGetCodeSize(void* program, std::size_t* bytes) {
    *bytes = static_cast<Program*>(program)->code.size();
    return 0;
}
int hiprtcGetCode(void* program, char* code) {
    static_cast<Program*>(program)->code.copy(code, std::string::npos);
    return 0;
}
}
#pragma GCC visibility pop
