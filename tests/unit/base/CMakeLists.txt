adit_add_test(base LIBRARIES adit_base adit_json)
