# The plugin on HIP's NVIDIA platform, which exists to test its host code and its kernel headers without an AMD card.
# plugins/hip/CMakeLists.txt includes this file. It needs GCC, CUDA 13 and the headers of HIP 5.2.

find_package(CUDAToolkit 13 REQUIRED)
find_path(ADIT_HIP_HEADERS hip/nvidia_detail/nvidia_hip_runtime_api.h REQUIRED)

set(builtins ${CMAKE_CURRENT_LIST_DIR}/builtins.h)
add_library(adit-hip-nvidia SHARED ${CMAKE_CURRENT_LIST_DIR}/compiler.cpp ${CMAKE_CURRENT_LIST_DIR}/runtime.cpp)
adit_embed_files(adit-hip-nvidia ${builtins})
target_include_directories(adit-hip-nvidia PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_include_directories(adit-hip-nvidia SYSTEM PRIVATE ${ADIT_HIP_HEADERS})
target_compile_definitions(adit-hip-nvidia PRIVATE __HIP_PLATFORM_NVIDIA__)
target_compile_options(adit-hip-nvidia PRIVATE -fkeep-inline-functions)
target_link_libraries(adit-hip-nvidia PRIVATE CUDA::cudart_static CUDA::cuda_driver CUDA::nvrtc)
set_target_properties(adit-hip-nvidia PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/adit SKIP_BUILD_RPATH ON)

add_dependencies(adit-hip adit-hip-nvidia)
target_compile_definitions(adit-hip PRIVATE ADIT_HIP_ON_NVIDIA)
set_target_properties(adit-hip PROPERTIES INSTALL_RPATH "$ORIGIN/.." BUILD_WITH_INSTALL_RPATH ON)

# One for each of amdgcn.h's two lane exchanges; the option `architecture` picks the second.
set(architectures nvptx nvptx-swizzle)
set(generations __GFX10__ __GFX7__)
foreach(architecture generation IN ZIP_LISTS architectures generations)
    add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${architecture}.co
        COMMAND ${ADIT_HIP_CLANG} -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent
            --cuda-gpu-arch=sm_70 --cuda-feature=+ptx60 -O3 -S -include ${builtins} -D${generation}
            ${source} -o ${CMAKE_CURRENT_BINARY_DIR}/${architecture}.co
        DEPENDS ${source} ${builtins} VERBATIM)
endforeach()
adit_report_plugin(hip "for HIP's NVIDIA platform, on CUDA ${CUDAToolkit_VERSION}")
