adit_add_test(e2e LABEL e2e
    SOURCES commands_test.cpp kawpow_test.cpp mining_test.cpp soak_test.cpp tuning_test.cpp unattended_test.cpp
    LIBRARIES adit_test_support adit_test_vectors adit_json)
add_dependencies(e2e_tests adit plugins fixtures)
