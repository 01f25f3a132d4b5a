adit_add_test(os LIBRARIES adit_os adit_test_support)
