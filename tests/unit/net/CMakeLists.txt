adit_add_test(net LIBRARIES adit_pools adit_test_support)
