adit_add_test(rig_file LIBRARIES adit_rig_file adit_test_support yaml-cpp)
target_compile_definitions(rig_file_tests PRIVATE ADIT_CONFIG_FOLDER="${PROJECT_SOURCE_DIR}/config")
