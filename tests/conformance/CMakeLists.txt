adit_add_test(conformance LABEL conformance
    SOURCES dataset_test.cpp device_test.cpp fixture.cpp real_size_test.cpp reference.cpp search_test.cpp
    LIBRARIES adit_plugin_library adit_pow adit_test_vectors)
target_compile_definitions(conformance_tests PRIVATE ADIT_PLUGIN_SUBDIR="${ADIT_PLUGIN_SUBDIR}")
