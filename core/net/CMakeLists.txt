adit_add_folder(USES base os)
target_link_libraries(adit_net PRIVATE Boost::headers OpenSSL::SSL Threads::Threads)
