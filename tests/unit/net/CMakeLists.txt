adit_add_test(net
    SOURCES event_loop_test.cpp policies_test.cpp pool_client_test.cpp pool_manners_test.cpp wire_formats_test.cpp
    LIBRARIES adit_net adit_test_support)
