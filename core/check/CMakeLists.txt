adit_add_library(check dataset_cases.cpp device_cases.cpp reference.cpp runner.cpp search_cases.cpp session.cpp)
target_link_libraries(adit_check PUBLIC adit_pow adit_supervisor)

# The time goes to plugins and to pow. Optimising the rest would only slow the build.
target_compile_options(adit_check PRIVATE -O0)
