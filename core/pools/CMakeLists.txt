adit_add_folder(USES base os algorithms net)
target_link_libraries(adit_pools PUBLIC adit_json PRIVATE OpenSSL::Crypto)
