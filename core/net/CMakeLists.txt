adit_add_library(net
    dialect_search.cpp
    event_loop.cpp
    failover.cpp
    host_lookup.cpp
    http_channel.cpp
    http_codec.cpp
    line_server.cpp
    pool_client.cpp
    pool_connection.cpp
    pool_link.cpp
    reject_run.cpp
    request_server.cpp
    share_ledger.cpp
    socks5.cpp
    stream_channel.cpp
    tls_trust.cpp)
target_link_libraries(adit_net PUBLIC adit_stratum PRIVATE OpenSSL::SSL Threads::Threads)
