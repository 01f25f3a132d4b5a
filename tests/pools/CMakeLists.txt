adit_add_test(pools LABEL e2e LIBRARIES adit_test_support
    SOURCES harness.cpp socks_proxy.cpp bad_input_test.cpp dialect_test.cpp endurance_test.cpp outage_test.cpp
        login_test.cpp manners_test.cpp route_test.cpp share_test.cpp)
target_compile_definitions(pools_tests PRIVATE ADIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(pools_tests adit adit-cpu fixtures)
