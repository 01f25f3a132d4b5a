adit_add_test(notify LABEL e2e LIBRARIES adit_monitor adit_test_support adit_json)
target_compile_definitions(notify_tests PRIVATE ADIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(notify_tests adit fixtures)
