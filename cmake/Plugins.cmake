# How a plugin is built, and the summary of which ones were.

include(${PROJECT_SOURCE_DIR}/core/sdk/cmake/AditPlugin.cmake)

add_custom_target(plugins)

# Builds adit-NAME.so in FOLDER.
function(adit_add_module name folder)
    adit_build_plugin(${name} ${ARGN})
    set_target_properties(adit-${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

# A plugin that ships, as the target adit-NAME.
function(adit_add_plugin name)
    adit_add_module(${name} ${PROJECT_BINARY_DIR}/${ADIT_PLUGIN_SUBDIR} ${ARGN})
    add_dependencies(plugins adit-${name})
    install(TARGETS adit-${name} LIBRARY DESTINATION ${ADIT_PLUGIN_SUBDIR} COMPONENT plugin-${name})
endfunction()

# Gives plugin NAME its line in the configure summary: what it was built with, or why it was skipped.
function(adit_report_plugin name outcome)
    set_property(GLOBAL APPEND_STRING PROPERTY ADIT_PLUGIN_SUMMARY "\n     ${name}: ${outcome}")
endfunction()

function(adit_print_plugin_summary)
    get_property(summary GLOBAL PROPERTY ADIT_PLUGIN_SUMMARY)
    message(STATUS "Adit plugins:${summary}")
endfunction()
