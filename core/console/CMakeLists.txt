adit_add_folder(USES base os)
target_link_libraries(adit_console PRIVATE adit_json spdlog::spdlog Threads::Threads)
