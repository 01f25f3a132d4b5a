add_library(adit_stand_in OBJECT stand_in_driver.cpp)
target_include_directories(adit_stand_in PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/plugins)

adit_add_test(gpu_common SOURCES kawpow_test.cpp pacer_test.cpp paged_memory_test.cpp program_cache_test.cpp
    LIBRARIES adit_gpu_common adit_test_support)
