find_package(GTest REQUIRED GLOBAL)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Test code is not hot, and optimising it would double the time of a cold build.
add_compile_options(-O0)

# adit_add_test(NAME LIBRARIES ... [SOURCES ...] [LABEL label]) builds NAME_tests and registers its cases. By
# default its sources are all those in the calling folder.
# Cases whose suite name begins with "Full" take minutes: they get the label "full" instead, which only
# `scripts/test --full` runs.
function(adit_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
    set(target ${name}_tests)
    if(NOT arg_LABEL)
        set(arg_LABEL unit)
    endif()
    if(NOT arg_SOURCES)
        file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
    endif()
    add_executable(${target} ${arg_SOURCES})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gtest_main rapidcheck)
    adit_precompile(${target} gtest/gtest.h)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        TEST_FILTER "-Full*" PROPERTIES LABELS ${arg_LABEL} TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        TEST_FILTER "Full*" PROPERTIES LABELS full TIMEOUT 3600)
endfunction()

foreach(folder support fixtures unit/base unit/os unit/algorithms unit/net unit/pools unit/rig_file unit/worker
        unit/devices unit/mining simulation conformance small_dags sdk plugins e2e control pools monitor output packaging fuzz
        dashboard benchmarks amd_emulator)
    add_subdirectory(${folder})
endforeach()
