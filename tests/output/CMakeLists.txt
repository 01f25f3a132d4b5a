adit_add_module(talkative ${PROJECT_BINARY_DIR}/tests/plugins-talkative talkative_plugin.cpp)
target_compile_definitions(adit-talkative PRIVATE NATIVE_PLUGIN="$<TARGET_FILE:adit-native>")
target_link_libraries(adit-talkative PRIVATE ${CMAKE_DL_LIBS})

adit_add_test(output LABEL e2e SOURCES output_test.cpp LIBRARIES adit_test_support adit_json)
add_dependencies(output_tests adit adit-talkative plugins fixtures)
