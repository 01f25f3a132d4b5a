add_library(adit_plugin_library STATIC plugin_library.cpp)
target_include_directories(adit_plugin_library PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(adit_plugin_library PUBLIC adit_sdk PRIVATE Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(adit_plugin_library PRIVATE BOOST_DLL_USE_STD_FS)

adit_add_library(worker batch_sizer.cpp channel.cpp contest.cpp dataset.cpp dataset_shelf.cpp device.cpp
    device_loop.cpp packet.cpp searcher.cpp shared_memory.cpp survey.cpp tuner.cpp worker_main.cpp)
target_link_libraries(adit_worker PUBLIC adit_plugin_library Threads::Threads PRIVATE Boost::headers)
