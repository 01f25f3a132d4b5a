adit_add_library(farm audit.cpp nonce_ledger.cpp rate_meter.cpp)
target_link_libraries(adit_farm PUBLIC adit_pow)
