adit_add_test(monitor LABEL e2e LIBRARIES adit_monitor adit_test_support adit_json)
target_compile_definitions(monitor_tests PRIVATE ADIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(monitor_tests adit fixtures)

add_subdirectory(notify)
