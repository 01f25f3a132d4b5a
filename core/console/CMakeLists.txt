adit_add_library(console log.cpp text.cpp)
target_link_libraries(adit_console PUBLIC spdlog::spdlog PRIVATE Boost::headers)
