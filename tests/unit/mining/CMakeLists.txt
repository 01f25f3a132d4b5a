adit_add_test(mining LIBRARIES adit_mining)
