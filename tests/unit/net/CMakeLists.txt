adit_add_test(net LIBRARIES adit_net Boost::headers)
