adit_add_folder(USES base)
target_link_libraries(adit_os PRIVATE Boost::headers Threads::Threads ${CMAKE_DL_LIBS})
