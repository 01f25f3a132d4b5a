adit_add_test(packaging LABEL e2e SOURCES apt_test.cpp completion_test.cpp hiveos_test.cpp
    LIBRARIES adit_test_support adit_json)
target_compile_definitions(packaging_tests PRIVATE ADIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_sources(packaging_tests PRIVATE hiveos_login_test.cpp)
add_dependencies(packaging_tests adit fixtures)
