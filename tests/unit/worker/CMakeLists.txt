adit_add_test(worker LIBRARIES adit_worker)
