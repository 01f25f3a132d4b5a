adit_add_test(devices LIBRARIES adit_devices)
