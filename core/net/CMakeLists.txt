adit_add_folder(USES base os)
target_link_libraries(adit_net PRIVATE Boost::headers OpenSSL::SSL Threads::Threads)
# GCC wrongly gives this warning for the frames of Asio's coroutines.
target_compile_options(adit_net PRIVATE -Wno-mismatched-new-delete)
