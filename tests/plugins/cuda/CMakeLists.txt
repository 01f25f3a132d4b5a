if(NOT TARGET adit-cuda)
    return()
endif()

add_library(stand_in_cuda SHARED stand_in_cuda.cpp)
target_link_libraries(stand_in_cuda PRIVATE adit_stand_in)
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

if(ADIT_CUDA_PTXAS_12)
    set(ptxas ${ADIT_CUDA_PTXAS_12})
    set(ptxas_architecture sm_61)
else()
    find_program(ptxas ptxas PATHS /usr/local/cuda/bin NO_CACHE)
    set(ptxas_architecture sm_75)
endif()

adit_add_test(cuda SOURCES kernel_choice_test.cpp plugin_test.cpp progpow_test.cpp
    LIBRARIES adit_cuda_choice adit_worker adit_test_support stand_in_cuda)
target_compile_definitions(cuda_tests PRIVATE ADIT_CUDA_PLUGIN="$<TARGET_FILE:adit-cuda>"
    ADIT_SKELETON_FOLDER="${PROJECT_BINARY_DIR}/plugins/cuda"
    ADIT_PTXAS="${ptxas}" ADIT_PTXAS_ARCHITECTURE="${ptxas_architecture}")
add_dependencies(cuda_tests adit-cuda)

adit_check_against_header(cuda cuda.h ${cuda_header_folders})
