# How a plugin is built, and the summary of which ones were.

add_custom_target(plugins)

# Builds the module adit-NAME.so in FOLDER. It exports the entry point alone.
function(adit_add_module name folder)
    add_library(adit-${name} MODULE ${ARGN})
    target_link_libraries(adit-${name} PRIVATE adit_sdk)
    target_link_options(adit-${name} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/core/sdk/plugin.map)
    set_target_properties(adit-${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

# A plugin that ships, as the target adit-NAME.
function(adit_add_plugin name)
    adit_add_module(${name} ${PROJECT_BINARY_DIR}/${ADIT_PLUGIN_SUBDIR} ${ARGN})
    add_dependencies(plugins adit-${name})
    install(TARGETS adit-${name} LIBRARY DESTINATION ${ADIT_PLUGIN_SUBDIR})
endfunction()

# Gives plugin NAME its line in the configure summary: what it was built with, or why it was skipped.
function(adit_report_plugin name outcome)
    set_property(GLOBAL APPEND_STRING PROPERTY ADIT_PLUGIN_SUMMARY "\n     ${name}: ${outcome}")
endfunction()

function(adit_print_plugin_summary)
    get_property(summary GLOBAL PROPERTY ADIT_PLUGIN_SUMMARY)
    message(STATUS "Adit plugins:${summary}")
endfunction()
