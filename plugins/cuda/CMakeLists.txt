# Every architecture is embedded as PTX, and also as a cubin where the assembler knows it. The oldest tools
# that serve are preferred, because what CUDA 13 makes needs driver 580. Set a tool's variable to OFF to do
# without it.

set(cache_home "$ENV{XDG_CACHE_HOME}")
if(NOT cache_home)
    set(cache_home "$ENV{HOME}/.cache")
endif()
set(toolkit_folders ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_PATH} /usr/local/cuda /opt/cuda)
find_program(ADIT_CUDA_CLANG clang++-19 DOC "The clang that makes PTX")
find_program(ADIT_CUDA_NVCC nvcc PATHS ${toolkit_folders} PATH_SUFFIXES bin DOC "Makes PTX where clang is absent")
find_program(ADIT_CUDA_PTXAS_12 ptxas PATHS ${cache_home}/adit/ptxas-12/bin NO_DEFAULT_PATH
    DOC "A ptxas that still makes cubins for sm_50 to sm_70")

if(NOT ADIT_CUDA_CLANG AND NOT ADIT_CUDA_NVCC)
    if(ADIT_FORBID_SPILLS)
        message(FATAL_ERROR "ADIT_FORBID_SPILLS cannot check the CUDA kernels: install clang-19")
    endif()
    adit_report_plugin(cuda "skipped: needs clang-19 or the CUDA Toolkit")
    return()
endif()

set(assembler "")
if(ADIT_CUDA_CLANG AND ADIT_CUDA_PTXAS_12)
    set(assembler ${ADIT_CUDA_PTXAS_12})
elseif(ADIT_CUDA_NVCC)
    file(REAL_PATH ${ADIT_CUDA_NVCC} nvcc_path)
    cmake_path(GET nvcc_path PARENT_PATH nvcc_folder)
    find_program(toolkit_ptxas ptxas HINTS ${nvcc_folder} NO_CACHE REQUIRED)
    set(assembler ${toolkit_ptxas})
endif()

set(assembler_help "")
set(cubin_cuda 0)
if(assembler)
    execute_process(COMMAND ${assembler} --help OUTPUT_VARIABLE assembler_help COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${assembler} --version OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "release (([0-9]+)\\.[0-9]+)" release "${banner}")
    set(assembler_version ${CMAKE_MATCH_1})
    # A driver loads the cubins of every toolkit of its own major version.
    math(EXPR cubin_cuda "${CMAKE_MATCH_2} * 1000")
endif()

set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels.cu)
adit_kernel_source(${source} cuda ptx)

# The PTX version of each is the oldest that has the architecture and the kernels' instructions. Further
# arguments are for the compiler.
function(adit_cuda_ptx source capability ptx_version ptx)
    set(retarget "")
    if(NOT ADIT_CUDA_CLANG)
        set(compile ${ADIT_CUDA_NVCC} -ptx -arch=compute_${capability} -Wno-deprecated-gpu-targets)
    else()
        if(capability MATCHES "^1..$")
            set(retarget COMMAND ${CMAKE_COMMAND} -DPTX=${ptx} -DTARGET=sm_${capability} -DVERSION=${ptx_version}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/Retarget.cmake)
            set(capability 90)
            set(ptx_version 7.8)
        endif()
        string(REPLACE "." "" feature ${ptx_version})
        set(compile ${ADIT_CUDA_CLANG} -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent
            --cuda-gpu-arch=sm_${capability} --cuda-feature=+ptx${feature} -O3 -S)
    endif()
    add_custom_command(OUTPUT ${ptx} COMMAND ${compile} ${ARGN} ${source} -o ${ptx} ${retarget}
        DEPENDS ${source} Retarget.cmake VERBATIM)
endfunction()

set(capabilities 30  35  50  52  60  61  70  75  80  86  89  90  100 120)
set(ptx_versions 6.0 6.0 6.0 6.0 6.0 6.0 6.0 6.3 7.4 7.4 7.8 7.8 8.6 8.7)
set(files "")
set(embedded "")
set(assembled "")
foreach(capability ptx_version IN ZIP_LISTS capabilities ptx_versions)
    set(architecture sm_${capability})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${architecture})
    string(REGEX MATCH "'${architecture}'" has_assembler "${assembler_help}")

    set(checks "")
    if(ADIT_FORBID_SPILLS AND capability MATCHES "^(52|61)$")
        if(NOT has_assembler)
            message(FATAL_ERROR "ADIT_FORBID_SPILLS cannot check ${architecture}: it needs clang-19 and ptxas 12 "
                "at ${cache_home}/adit/ptxas-12/bin/ptxas (conda-forge's cuda-nvcc-tools=12.9)")
        endif()
        set(checks --warn-on-spills --warn-on-local-memory-usage --warning-as-error)
    endif()

    if(ADIT_CUDA_CLANG OR has_assembler)
        adit_cuda_ptx(${source} ${capability} ${ptx_version} ${stem}.ptx)
        list(APPEND files ${stem}.ptx)
        list(APPEND embedded ${architecture})
    endif()
    if(has_assembler)
        add_custom_command(OUTPUT ${stem}.cubin
            COMMAND ${assembler} -arch=${architecture} ${checks} ${stem}.ptx -o ${stem}.cubin
            DEPENDS ${stem}.ptx VERBATIM)
        list(APPEND files ${stem}.cubin)
        list(APPEND assembled ${architecture})
    endif()
endforeach()

# The driver compiles ProgPoW's skeletons, so only an architecture whose source differs has its own. Each comes
# for one lane a thread and for two.
set(progpow_source ${CMAKE_CURRENT_BINARY_DIR}/progpow.cu)
adit_kawpow_source(${progpow_source} cuda ptx)
set(skeleton_capabilities 30 35 61 70 90)
set(skeleton_versions 6.0 6.0 6.0 6.0 7.8)
if(NOT ADIT_CUDA_CLANG)
    list(GET embedded 0 oldest)
    string(REPLACE sm_ "" skeleton_capabilities ${oldest})
    set(skeleton_versions 6.0)
endif()
foreach(capability ptx_version IN ZIP_LISTS skeleton_capabilities skeleton_versions)
    foreach(lanes 1 2)
        set(skeleton ${CMAKE_CURRENT_BINARY_DIR}/progpow_${lanes}_sm_${capability}.ptx)
        adit_cuda_ptx(${progpow_source} ${capability} ${ptx_version} ${skeleton} -DADIT_PROGPOW_SKELETON -DADIT_PROGPOW_LANES=${lanes})
        list(APPEND files ${skeleton})
    endforeach()
endforeach()

# It compiles the other modules too, and their source differs between the first four of those architectures.
adit_module_sources(module_sources cu cuda ptx)
list(SUBLIST skeleton_capabilities 0 4 module_capabilities)
foreach(module module_source IN ZIP_LISTS ADIT_KERNEL_MODULES module_sources)
    foreach(capability IN LISTS module_capabilities)
        set(ptx ${CMAKE_CURRENT_BINARY_DIR}/${module}_sm_${capability}.ptx)
        adit_cuda_ptx(${module_source} ${capability} 6.0 ${ptx})
        list(APPEND files ${ptx})
    endforeach()
endforeach()

add_library(adit_cuda_choice STATIC kernel_choice.cpp)
target_link_libraries(adit_cuda_choice PUBLIC adit_gpu_common)

adit_add_plugin(cuda driver.cpp plugin.cpp)
adit_embed_files(adit-cuda ${files})
target_link_libraries(adit-cuda PRIVATE adit_cuda_choice)
list(JOIN embedded "\",\"" names)
string(REPLACE sm_ compute_ ptx_names "${names}")
target_compile_definitions(adit-cuda PRIVATE ADIT_CUBIN_CUDA=${cubin_cuda}
    ADIT_CUDA_ARCHITECTURES="${names}" ADIT_CUDA_PTX_ARCHITECTURES="${ptx_names}")

list(GET embedded 0 oldest)
list(GET embedded -1 newest)
if(ADIT_CUDA_CLANG)
    set(outcome "PTX for ${oldest} to ${newest} by clang-19")
else()
    set(outcome "PTX for ${oldest} to ${newest} by nvcc (clang-19 would add the older cards)")
endif()
if(assembled)
    list(GET assembled 0 oldest)
    list(GET assembled -1 newest)
    string(APPEND outcome ", cubins for ${oldest} to ${newest} by ptxas ${assembler_version}")
else()
    string(APPEND outcome ", no cubins (no ptxas)")
endif()
adit_report_plugin(cuda "${outcome}")
