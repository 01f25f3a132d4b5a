add_library(adit_plugin_library STATIC plugin_library.cpp)
target_include_directories(adit_plugin_library PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(adit_plugin_library PUBLIC adit_sdk PRIVATE Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(adit_plugin_library PRIVATE BOOST_DLL_USE_STD_FS)
