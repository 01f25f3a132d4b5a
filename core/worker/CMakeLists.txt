adit_add_folder(USES sdk base os)
target_link_libraries(adit_worker PUBLIC Threads::Threads PRIVATE Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(adit_worker PRIVATE BOOST_DLL_USE_STD_FS)
