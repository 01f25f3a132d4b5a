adit_add_test(e2e LABEL e2e LIBRARIES adit_test_support adit_test_vectors adit_json)
add_dependencies(e2e_tests adit plugins fixtures)
