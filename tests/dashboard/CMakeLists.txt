adit_add_test(dashboard LABEL e2e LIBRARIES adit_test_support adit_json)
target_compile_definitions(dashboard_tests PRIVATE
    ADIT_SCRIPTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}" ADIT_SCREENSHOTS_DIR="${CMAKE_CURRENT_BINARY_DIR}/screenshots")
add_dependencies(dashboard_tests adit fixtures)
