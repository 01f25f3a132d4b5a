add_subdirectory(cpu)

option(ADIT_GPU_PLUGINS "Build the GPU plugins whose SDKs are present" ON)
if(ADIT_GPU_PLUGINS)
    foreach(folder common cuda hip opencl)
        add_subdirectory(${folder})
    endforeach()
endif()
