include(Kernels.cmake)

add_library(adit_gpu_common STATIC
    batch_queue.cpp dataset_builder.cpp driver_api.cpp driver_cache.cpp driver_runtime.cpp gpu_dataset.cpp
    gpu_device.cpp kawpow_kernels.cpp kawpow_program.cpp kawpow_source.cpp options.cpp pacer.cpp paged_memory.cpp
    probe.cpp program_cache.cpp search_variants.cpp sensors.cpp sensors_hwmon.cpp sensors_nvml.cpp shared_library.cpp)
target_include_directories(adit_gpu_common PUBLIC ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(adit_gpu_common PUBLIC adit_sdk PRIVATE ${CMAKE_DL_LIBS})
