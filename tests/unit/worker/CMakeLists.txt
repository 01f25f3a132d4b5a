adit_add_test(worker SOURCES worker_test.cpp LIBRARIES adit_worker)
