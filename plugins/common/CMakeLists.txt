include(Kernels.cmake)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(adit_gpu_common STATIC ${sources})
target_include_directories(adit_gpu_common PUBLIC ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(adit_gpu_common PUBLIC adit_algorithms adit_os adit_sdk PRIVATE Boost::headers ${CMAKE_DL_LIBS})

# A plugin must load on a rig that lacks the libraries of the core, which it does not call.
target_link_options(adit_gpu_common INTERFACE LINKER:--as-needed)
