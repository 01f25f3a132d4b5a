adit_add_library(console build_progress.cpp child_output.cpp events.cpp log.cpp log_file.cpp queued_output.cpp
    screen.cpp standard_streams.cpp text.cpp)
target_link_libraries(adit_console PUBLIC spdlog::spdlog PRIVATE adit_json Threads::Threads)
