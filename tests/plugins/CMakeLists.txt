if(NOT ADIT_GPU_PLUGINS)
    return()
endif()

# The plugins are built without the vendors' headers, and the stand-in drivers follow the plugins. So
# adit_check_against_header(NAME HEADER FOLDER...) compiles the caller's header_check.cpp against the real HEADER,
# which it also seeks in the FOLDERs. The check links and runs nothing. Without HEADER, CTest reports a skip.
function(adit_check_against_header name header)
    string(TOUPPER ADIT_${name}_HEADERS folder)
    find_path(${folder} ${header} PATHS ${ARGN} DOC "The folder of ${header}")
    if(${folder})
        add_library(${name}_header_check OBJECT header_check.cpp)
        target_include_directories(${name}_header_check PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        target_include_directories(${name}_header_check SYSTEM PRIVATE ${${folder}})
        target_link_libraries(${name}_header_check PRIVATE adit_gpu_common)
    else()
        set(skip "Skipped the check against ${header}, which is absent: install it, or set ${folder}")
        message(STATUS ${skip})
        add_test(NAME ${name}_header_check COMMAND ${CMAKE_COMMAND} -E echo ${skip})
        set_tests_properties(${name}_header_check PROPERTIES LABELS unit SKIP_REGULAR_EXPRESSION Skipped)
    endif()
endfunction()

set(cuda_header_folders ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_PATH} /usr/local/cuda /opt/cuda)
list(TRANSFORM cuda_header_folders APPEND /include)
if(ADIT_CUDA_PTXAS_12)
    # conda-forge's packages, such as cuda-nvml-dev, put their headers here.
    list(APPEND cuda_header_folders ${ADIT_CUDA_PTXAS_12}/../../targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
endif()

foreach(folder common cuda hip opencl sensors)
    add_subdirectory(${folder})
endforeach()

foreach(plugin cuda hip opencl)
    if(TARGET adit-${plugin} AND NOT ADIT_SANITIZE)
        add_test(NAME ${plugin}_linkage COMMAND ${CMAKE_COMMAND} -DREADELF=${CMAKE_READELF}
            -DPLUGIN=$<TARGET_FILE:adit-${plugin}> -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckLinkage.cmake)
        set_tests_properties(${plugin}_linkage PROPERTIES LABELS unit)
    endif()
endforeach()
