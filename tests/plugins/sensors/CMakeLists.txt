add_library(stand_in_nvml SHARED stand_in_nvml.cpp)
target_include_directories(stand_in_nvml PRIVATE ${PROJECT_SOURCE_DIR}/tests)
set_target_properties(stand_in_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)

adit_add_test(sensors SOURCES sensors_test.cpp LIBRARIES adit_gpu_common adit_test_support stand_in_nvml)

adit_check_against_header(nvml nvml.h ${cuda_header_folders})
