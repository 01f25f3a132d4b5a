adit_add_test(packaging LABEL e2e LIBRARIES adit_test_support adit_json)
target_compile_definitions(packaging_tests PRIVATE ADIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    ADIT_CMAKE="${CMAKE_COMMAND}")
add_dependencies(packaging_tests adit fixtures)
