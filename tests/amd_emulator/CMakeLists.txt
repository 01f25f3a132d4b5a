# An emulated AMD card, and the tests that run the HIP plugin on it.

if(NOT TARGET adit-hip OR NOT ADIT_HIP_PLATFORM STREQUAL "amd")
    return()
endif()

find_program(ADIT_HIP_READELF llvm-readelf-19)
find_program(ADIT_HIP_OBJDUMP llvm-objdump-19)
find_program(ADIT_HIP_MC llvm-mc-19)
if(NOT ADIT_HIP_READELF OR NOT ADIT_HIP_OBJDUMP OR NOT ADIT_HIP_MC)
    add_test(NAME Emulated COMMAND ${CMAKE_COMMAND} -E echo "Skipped the emulated AMD cards, which need llvm-19")
    set_tests_properties(Emulated PROPERTIES LABELS conformance SKIP_REGULAR_EXPRESSION Skipped)
    return()
endif()
find_path(ADIT_ROCM_DEVICE_LIBS opencl.bc PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /opt/rocm
    PATH_SUFFIXES amdgcn/bitcode DOC "The folder of ROCm's device libraries, which OpenCL C needs")

set(libraries ${CMAKE_CURRENT_BINARY_DIR}/lib)

add_library(amd_emulator_tools STATIC llvm_tools.cpp)
target_include_directories(amd_emulator_tools PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(amd_emulator_tools PUBLIC
    ADIT_CLANG="${ADIT_HIP_CLANG}" ADIT_READELF="${ADIT_HIP_READELF}" ADIT_OBJDUMP="${ADIT_HIP_OBJDUMP}"
    ADIT_MC="${ADIT_HIP_MC}" ADIT_ROCM_DEVICE_LIBS="${ADIT_ROCM_DEVICE_LIBS}"
    ADIT_HIP_SOURCE="${PROJECT_BINARY_DIR}/plugins/hip/kernels.hip"
    ADIT_EMULATOR_DEFAULT_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")

set(card card.cpp code_object.cpp elf_file.cpp lane_exchange_instructions.cpp lane_routes.cpp launch.cpp listing.cpp
    memory.cpp memory_instructions.cpp program.cpp scalar_instructions.cpp statement.cpp vector_instructions.cpp
    vector_operations.cpp)
add_library(amd_emulator_card STATIC ${card})
target_link_libraries(amd_emulator_card PUBLIC amd_emulator_tools Threads::Threads)
# Unlike other test code, this is hot. As one translation unit it compiles in half the time.
target_compile_options(amd_emulator_card PRIVATE -O2 -fopenmp-simd -ffp-contract=off)
set_target_properties(amd_emulator_card PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# This is never built. It gives clang-tidy a command for each of those files.
add_library(amd_emulator_card_files OBJECT EXCLUDE_FROM_ALL ${card})
target_link_libraries(amd_emulator_card_files PRIVATE amd_emulator_tools)

add_library(amd_emulator SHARED hip_runtime.cpp)
target_include_directories(amd_emulator PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(amd_emulator PRIVATE amd_emulator_card Adit::sdk)
set_target_properties(amd_emulator PROPERTIES OUTPUT_NAME amdhip64)

add_library(amd_emulator_rtc SHARED hip_rtc.cpp)
target_link_libraries(amd_emulator_rtc PRIVATE amd_emulator_tools)
set_target_properties(amd_emulator_rtc PROPERTIES OUTPUT_NAME hiprtc)

set_target_properties(amd_emulator amd_emulator_rtc PROPERTIES SOVERSION 6 LIBRARY_OUTPUT_DIRECTORY ${libraries})
add_dependencies(amd_emulator amd_emulator_rtc)

# check_emulated(ARCHITECTURE LABEL [KEY=VALUE...]) runs `adit plugin check` on an emulated card.
function(check_emulated architecture label)
    string(JOIN "/" test Emulated ${architecture} ${label} ${ARGN})
    list(TRANSFORM ARGN PREPEND --device-option= OUTPUT_VARIABLE options)
    # These cases compile or build much, so the quick tests leave each to one card.
    if(label STREQUAL conformance AND NOT architecture STREQUAL gfx1030)
        list(APPEND options --skip=*.one_period --skip=partial.autolykos2*)
    endif()
    if(label STREQUAL conformance AND NOT architecture STREQUAL gfx900)
        list(APPEND options --skip=extension.variants)
    endif()
    add_test(NAME ${test} COMMAND adit plugin check $<TARGET_FILE:adit-hip> --deadline 300
        --device-option=longest_batch_ms=250 ${options})
    set(environment LD_LIBRARY_PATH=${libraries} ADIT_EMULATOR_ARCHITECTURE=${architecture}
        XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache)
    set_tests_properties(${test} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}")
endfunction()

foreach(architecture IN LISTS ADIT_HIP_ARCHITECTURES)
    if(architecture MATCHES "^gfx(803|900|1030|1100)$")
        check_emulated(${architecture} conformance)
        check_emulated(${architecture} full dataset_chunks=3)
    endif()
    check_emulated(${architecture} full)
endforeach()

adit_add_test(amd_emulator LABEL conformance SOURCES interpreter_test.cpp plugin_test.cpp
    LIBRARIES amd_emulator_card adit_test_support)
target_compile_definitions(amd_emulator_tests PRIVATE
    ADIT_HIP_PLUGIN="$<TARGET_FILE:adit-hip>" ADIT_EMULATOR_LIBRARIES="${libraries}"
    ADIT_OPENCL_SOURCE="${PROJECT_BINARY_DIR}/plugins/opencl/kernels.cl")
add_dependencies(amd_emulator_tests adit adit-hip amd_emulator)
