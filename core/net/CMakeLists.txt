adit_add_library(net event_loop.cpp line_server.cpp)
target_link_libraries(adit_net PUBLIC adit_stratum PRIVATE OpenSSL::SSL Threads::Threads)
