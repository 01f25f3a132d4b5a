adit_add_library(console build_progress.cpp events.cpp log.cpp log_file.cpp screen.cpp text.cpp)
target_link_libraries(adit_console PUBLIC spdlog::spdlog PRIVATE adit_json Threads::Threads)
