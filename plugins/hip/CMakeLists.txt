# The plugin needs no part of ROCm to build: clang makes the code objects, and the runtime is loaded by name.

set(ADIT_HIP_PLATFORM amd CACHE STRING "amd, or nvidia to try the HIP plugin on an NVIDIA card")
set(ADIT_HIP_ARCHITECTURES gfx701 gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx1010 gfx1012 gfx1030 gfx1031 gfx1032
    gfx1100 gfx1101 gfx1102 gfx1200 gfx1201
    CACHE STRING "The AMD architectures to embed code objects for")
find_program(ADIT_HIP_CLANG clang++-19 DOC "The clang that makes AMD code objects")
find_program(ADIT_HIP_LLD ld.lld-19 DOC "The linker that it calls")

if(NOT ADIT_HIP_CLANG OR NOT ADIT_HIP_LLD)
    if(ADIT_FORBID_SPILLS)
        message(FATAL_ERROR "ADIT_FORBID_SPILLS cannot check the HIP kernels: install clang-19 and lld-19")
    endif()
    adit_report_plugin(hip "skipped: needs clang-19 and lld-19")
    return()
endif()

set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels.hip)
adit_kernel_source(${source} hip amdgcn)
set(progpow_source ${CMAKE_CURRENT_BINARY_DIR}/progpow.hip)
adit_kawpow_source(${progpow_source} hip amdgcn)
adit_module_sources(module_sources hip hip amdgcn)
adit_add_plugin(hip compiler.cpp library.cpp plugin.cpp)
target_link_libraries(adit-hip PRIVATE adit_gpu_common)

if(ADIT_HIP_PLATFORM STREQUAL "nvidia")
    include(${PROJECT_SOURCE_DIR}/tests/plugins/hip/nvidia/Platform.cmake)
elseif(ADIT_HIP_PLATFORM STREQUAL "amd")
    set(architectures ${ADIT_HIP_ARCHITECTURES})
    foreach(architecture IN LISTS architectures)
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${architecture}.co)
        # LLVM cannot disassemble gfx701.
        set(check "")
        if(ADIT_FORBID_SPILLS AND NOT architecture STREQUAL gfx701)
            find_program(ADIT_HIP_READELF llvm-readelf-19 REQUIRED)
            find_program(ADIT_HIP_OBJDUMP llvm-objdump-19 REQUIRED)
            set(check COMMAND ${CMAKE_COMMAND} -DREADELF=${ADIT_HIP_READELF} -DOBJDUMP=${ADIT_HIP_OBJDUMP}
                -DFILE=${object} -DARCHITECTURE=${architecture}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckKernels.cmake)
        endif()
        # Version 4 is the newest code object format that every ROCm 5 loads.
        add_custom_command(OUTPUT ${object}
            COMMAND ${ADIT_HIP_CLANG} -x hip --cuda-device-only --no-gpu-bundle-output -nogpulib -nogpuinc
                --offload-arch=${architecture} -mcode-object-version=4 -O3 ${source} -o ${object}
            ${check} DEPENDS ${source} CheckKernels.cmake VERBATIM)
    endforeach()
    list(JOIN architectures ", " names)
    adit_report_plugin(hip "code objects for ${names} by clang-19, and source for hipRTC")
else()
    message(FATAL_ERROR "ADIT_HIP_PLATFORM is amd or nvidia")
endif()

list(JOIN architectures "\",\"" names)
target_compile_definitions(adit-hip PRIVATE ADIT_HIP_ARCHITECTURES="${names}")
list(TRANSFORM architectures REPLACE ".+" "${CMAKE_CURRENT_BINARY_DIR}/\\0.co" OUTPUT_VARIABLE objects)
adit_embed_files(adit-hip ${objects} ${source} ${progpow_source} ${module_sources})
