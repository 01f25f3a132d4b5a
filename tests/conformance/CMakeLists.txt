# `adit plugin check` of each shipped plugin, and what is asked of those beyond it.

set(cache ${PROJECT_BINARY_DIR}/tests/cache)

# The machine may be busy with other tests. A leak shows only in a process that exits in the ordinary way.
set(arguments --deadline 300)
if(ADIT_SANITIZE)
    set(arguments --in-process)
endif()

# check_shipped(NAME LABEL [KEY=VALUE])
function(check_shipped name label)
    if(TARGET adit-${name})
        string(JOIN "/" test Check ${name} ${ARGN})
        list(TRANSFORM ARGN PREPEND --device-option= OUTPUT_VARIABLE options)
        # PoCL takes seconds to compile each program and shape, so most of those are left to the full tests.
        if(name STREQUAL opencl AND label STREQUAL conformance)
            list(APPEND options --skip=extension.variants --skip=kawpow.periods --skip=kawpow.heights)
        endif()
        adit_check_plugin(${name} TEST ${test} ARGUMENTS ${arguments} ${options})
        set_tests_properties(${test} PROPERTIES LABELS ${label} ENVIRONMENT XDG_CACHE_HOME=${cache})
    endif()
endfunction()

get_target_property(shipped plugins MANUALLY_ADDED_DEPENDENCIES)
list(TRANSFORM shipped REPLACE "^adit-" "")
foreach(name IN LISTS shipped)
    check_shipped(${name} conformance)
    add_test(NAME ExportsOneSymbol/${name} COMMAND ${CMAKE_NM} --dynamic --defined-only $<TARGET_FILE:adit-${name}>)
    set_tests_properties(ExportsOneSymbol/${name} PROPERTIES LABELS conformance
        PASS_REGULAR_EXPRESSION "^[0-9a-f]+ T adit_plugin_entry\n$")
endforeach()

# The CPU compiles nothing, so it can afford most of the cases that run only on request.
adit_check_plugin(cpu TEST Check/cpu/on_request ARGUMENTS ${arguments} --case *.twenty_periods --case *.heights)
adit_check_plugin(cpu TEST Check/cpu/today ARGUMENTS ${arguments} --case *.today)
set_tests_properties(Check/cpu/on_request PROPERTIES LABELS conformance)
set_tests_properties(Check/cpu/today PROPERTIES LABELS full)

check_shipped(cpu full simd=portable)
foreach(name cuda hip opencl)
    check_shipped(${name} full dataset_chunks=3)
endforeach()
check_shipped(opencl full lane_exchange=local)

# For a plugin's own tests too.
add_library(adit_conformance INTERFACE)
target_link_libraries(adit_conformance INTERFACE adit_check)
target_compile_definitions(adit_conformance INTERFACE ADIT_PLUGIN_SUBDIR="${ADIT_PLUGIN_SUBDIR}")

adit_add_test(conformance LABEL conformance SOURCES shipped_plugins_test.cpp
    LIBRARIES adit_conformance adit_test_vectors)
