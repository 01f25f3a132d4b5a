if(NOT TARGET adit-cuda)
    return()
endif()

add_library(stand_in_cuda SHARED stand_in_cuda.cpp)
target_link_libraries(stand_in_cuda PRIVATE adit_stand_in)
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

adit_add_test(cuda SOURCES kernel_choice_test.cpp plugin_test.cpp
    LIBRARIES adit_cuda_choice adit_plugin_library stand_in_cuda)
target_compile_definitions(cuda_tests PRIVATE ADIT_CUDA_PLUGIN="$<TARGET_FILE:adit-cuda>")
add_dependencies(cuda_tests adit-cuda)
