adit_add_test(farm SOURCES farm_test.cpp LIBRARIES adit_farm)
