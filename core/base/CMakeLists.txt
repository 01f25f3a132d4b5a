adit_add_folder()
target_link_libraries(adit_base PUBLIC fmt::fmt PRIVATE Boost::headers)
