# The example, as a vendor built it against the first released ABI. Never edit that copy of the header.
set(example ${PROJECT_SOURCE_DIR}/plugins/example)
adit_add_module(example ${PROJECT_BINARY_DIR}/tests/plugins-abi-1.2 ${example}/ethash.c ${example}/plugin.c)
target_include_directories(adit-example BEFORE PRIVATE abi-1.2)
target_compile_options(adit-example PRIVATE -O2)

adit_add_test(sdk LABEL sdk SOURCES vendor_test.cpp LIBRARIES adit_test_support adit_json)
target_compile_definitions(sdk_tests PRIVATE ADIT_BUILD="${PROJECT_BINARY_DIR}" ADIT_CMAKE="${CMAKE_COMMAND}"
    ADIT_CTEST="${CMAKE_CTEST_COMMAND}" ADIT_GENERATOR="${CMAKE_GENERATOR}")
add_dependencies(sdk_tests adit adit-example fixtures)
