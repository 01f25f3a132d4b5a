# What find_package(Adit) gives a plugin's project. Adit's own plugins use it too.

# adit_build_plugin(NAME SOURCE...) builds the target adit-NAME as adit-NAME.so, which exports the entry point
# alone.
function(adit_build_plugin name)
    add_library(adit-${name} MODULE ${ARGN})
    target_link_libraries(adit-${name} PRIVATE Adit::sdk)
    target_link_options(adit-${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
    set_target_properties(adit-${name} PROPERTIES PREFIX "")
endfunction()

# adit_check_plugin(NAME [TEST test] [ARGUMENTS argument...]) registers `adit plugin check` of adit-NAME with
# CTest, by default as the test check-NAME. Where the plugin has no device, the test is skipped.
function(adit_check_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "TEST" "ARGUMENTS")
    if(NOT TARGET Adit::adit)
        message(FATAL_ERROR "adit_check_plugin needs the program adit: install it, or set Adit_PROGRAM")
    endif()
    if(NOT arg_TEST)
        set(arg_TEST check-${name})
    endif()
    add_test(NAME ${arg_TEST} COMMAND Adit::adit plugin check $<TARGET_FILE:adit-${name}> ${arg_ARGUMENTS})
    set_tests_properties(${arg_TEST} PROPERTIES SKIP_REGULAR_EXPRESSION "\nCheck failed: no device could be tested")
endfunction()
