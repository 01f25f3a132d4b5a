# Proves that an algorithm of an existing family is one row. It adds row.inc to a copy of table.cpp, and links the
# program and the plugins again from their own objects. The copy's table() then takes the place of the library's.

set(shipped_table ${PROJECT_SOURCE_DIR}/core/algorithms/table.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped_table})
file(READ ${shipped_table} shipped)
set(end_of_rows "    };\n    return rows;")
string(REPLACE "${end_of_rows}" "#include \"row.inc\"\n${end_of_rows}" longer "${shipped}")
if(longer STREQUAL shipped)
    message(FATAL_ERROR "tests/variant cannot find the end of the rows in ${shipped_table}.")
endif()
file(CONFIGURE OUTPUT table.cpp CONTENT "@longer@" @ONLY)

add_library(adit_variant_table OBJECT ${CMAKE_CURRENT_BINARY_DIR}/table.cpp)
target_include_directories(adit_variant_table PRIVATE .)
target_link_libraries(adit_variant_table PUBLIC adit_algorithms)

# This folder has the layout of an install, so the program finds these plugins and no others.
set(prefix ${PROJECT_BINARY_DIR}/tests/with-variant)

add_executable(adit_with_variant $<TARGET_OBJECTS:adit>)
target_link_libraries(adit_with_variant PRIVATE adit_variant_table adit_app)
set_target_properties(adit_with_variant PROPERTIES OUTPUT_NAME adit RUNTIME_OUTPUT_DIRECTORY ${prefix}/bin)

adit_add_test(variant LABEL conformance LIBRARIES adit_variant_table adit_plain_references adit_test_support adit_json)
add_dependencies(variant_tests adit_with_variant)

foreach(name cpu cuda opencl)
    if(TARGET adit-${name})
        adit_add_module(${name}-with-variant ${prefix}/${ADIT_PLUGIN_SUBDIR} $<TARGET_OBJECTS:adit-${name}>)
        get_target_property(libraries adit-${name} LINK_LIBRARIES)
        target_link_libraries(adit-${name}-with-variant PRIVATE adit_variant_table ${libraries})
        set_target_properties(adit-${name}-with-variant PROPERTIES OUTPUT_NAME adit-${name})
        add_dependencies(variant_tests adit-${name}-with-variant)
    endif()
endforeach()
