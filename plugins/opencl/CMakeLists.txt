find_path(ADIT_OPENCL_HEADERS CL/cl_ext.h DOC "The folder that holds the OpenCL headers' CL folder")
if(NOT ADIT_OPENCL_HEADERS)
    adit_report_plugin(opencl "skipped: needs the OpenCL headers (opencl-c-headers)")
    return()
endif()

set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels.cl)
adit_kernel_source(${source} opencl ptx amdgcn)

add_library(adit_opencl_facts STATIC api.cpp device_facts.cpp)
target_include_directories(adit_opencl_facts SYSTEM PUBLIC ${ADIT_OPENCL_HEADERS})
target_compile_definitions(adit_opencl_facts PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(adit_opencl_facts PUBLIC adit_gpu_common)

adit_add_plugin(opencl devices.cpp plugin.cpp program.cpp runtime.cpp)
adit_embed_files(adit-opencl ${source} ${CMAKE_CURRENT_SOURCE_DIR}/lane_check.cl)
target_link_libraries(adit-opencl PRIVATE adit_opencl_facts)
adit_report_plugin(opencl "source for OpenCL 1.2 and later")
