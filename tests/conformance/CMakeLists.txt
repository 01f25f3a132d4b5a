# The fixture is a library so that a plugin's own tests can use it too.
add_library(adit_conformance STATIC fixture.cpp reference.cpp)
target_include_directories(adit_conformance PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(adit_conformance PUBLIC adit_pow adit_sdk GTest::gtest PRIVATE adit_plugin_library)
target_compile_definitions(adit_conformance PRIVATE ADIT_PLUGIN_SUBDIR="${ADIT_PLUGIN_SUBDIR}")

adit_add_test(conformance LABEL conformance
    SOURCES ahead_test.cpp dataset_test.cpp device_test.cpp kawpow_test.cpp real_size_test.cpp search_test.cpp
    LIBRARIES adit_conformance adit_test_vectors)
