# scripts/benchmark builds and runs it.
add_executable(benchmark EXCLUDE_FROM_ALL at_pool.cpp commands.cpp devices.cpp host_load.cpp main.cpp reference.cpp
    table.cpp ../monitor/client.cpp)
target_link_libraries(benchmark PRIVATE adit_test_support adit_json adit_worker CLI11::CLI11)
set_target_properties(benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(benchmark adit plugins fixtures)
