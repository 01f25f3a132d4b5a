#include "opencl/api.hpp"

#include <adit/plugin.hpp>

#include "common/runtime/shared_library.hpp"

namespace adit::opencl {
namespace {

Api load() {
    const gpu::SharedLibrary library({"libOpenCL.so.1"}, "OpenCL's ICD loader is not installed");
    Api calls{};
#define ADIT_BIND(name) library.bind(calls.name, #name);
    ADIT_OPENCL_CALLS(ADIT_BIND)
    return calls;
}

// OpenCL has no call for this. These are the statuses that a fault of the card or the driver gives.
std::string status_name(cl_int status) {
#define ADIT_NAME(constant) \
    case constant:          \
        return #constant
    switch (status) {
        ADIT_NAME(CL_DEVICE_NOT_AVAILABLE);
        ADIT_NAME(CL_COMPILER_NOT_AVAILABLE);
        ADIT_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        ADIT_NAME(CL_OUT_OF_RESOURCES);
        ADIT_NAME(CL_OUT_OF_HOST_MEMORY);
        ADIT_NAME(CL_BUILD_PROGRAM_FAILURE);
        ADIT_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        ADIT_NAME(CL_INVALID_COMMAND_QUEUE);
        ADIT_NAME(CL_INVALID_BUILD_OPTIONS);
        ADIT_NAME(CL_INVALID_ARG_INDEX);
        ADIT_NAME(CL_INVALID_ARG_SIZE);
        ADIT_NAME(CL_INVALID_KERNEL_ARGS);
        ADIT_NAME(CL_INVALID_WORK_GROUP_SIZE);
        default:
            return "OpenCL error " + std::to_string(status);
    }
}

}  // namespace

const Api& api() {
    static const Api calls = load();
    return calls;
}

void check(cl_int status, const char* action, adit_status failure) {
    if (status != CL_SUCCESS) {
        const bool no_room = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
        throw sdk::Error(no_room ? ADIT_OUT_OF_MEMORY : failure,
                         std::string("cannot ") + action + ": " + status_name(status));
    }
}

std::string text_of(std::string answer) {
    constexpr std::string_view padding(" \n\0", 3);
    answer.erase(answer.find_last_not_of(padding) + 1);
    return answer.erase(0, answer.find_first_not_of(padding));
}

}  // namespace adit::opencl
