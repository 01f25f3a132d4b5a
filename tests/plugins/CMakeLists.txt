if(NOT ADIT_GPU_PLUGINS)
    return()
endif()

foreach(folder common cuda hip opencl sensors)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
