# The real program with DAGs of 2 MiB, which PoCL and an emulated card build in seconds. The table() of table.cpp takes
# the place of the library's, and calls the shipped one under another name.

if(NOT ADIT_GPU_PLUGINS)
    return()
endif()

add_library(adit_small_table OBJECT table.cpp ${PROJECT_SOURCE_DIR}/core/algorithms/table.cpp)
set_source_files_properties(${PROJECT_SOURCE_DIR}/core/algorithms/table.cpp PROPERTIES
    COMPILE_DEFINITIONS table=shipped_table)
target_link_libraries(adit_small_table PUBLIC adit_algorithms)

# It lies beside the real one, where it finds the same plugins.
add_executable(adit_with_small_dags $<TARGET_OBJECTS:adit>)
target_link_libraries(adit_with_small_dags PRIVATE adit_small_table adit_app)

adit_add_test(small_dags LABEL e2e SOURCES dialects_test.cpp partial_test.cpp LIBRARIES adit_small_table adit_test_support)
add_dependencies(small_dags_tests adit_with_small_dags plugins)
