adit_add_library(stratum
    classic.cpp
    dialect.cpp
    eth_proxy.cpp
    ethereum_stratum_1.cpp
    ethereum_stratum_2.cpp
    fields.cpp
    getwork.cpp
    kawpow.cpp
    line_buffer.cpp
    message.cpp
    reject_cause.cpp
    request_table.cpp
    rpc_dialect.cpp
    secrets.cpp
    url.cpp
    wallet.cpp)
target_link_libraries(adit_stratum PUBLIC adit_pow adit_json PRIVATE OpenSSL::Crypto)
