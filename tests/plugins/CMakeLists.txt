if(NOT ADIT_GPU_PLUGINS)
    return()
endif()

foreach(folder common cuda hip opencl sensors)
    add_subdirectory(${folder})
endforeach()
