adit_add_library(watch display.cpp figures.cpp live_table.cpp service_notifier.cpp status_text.cpp)
target_link_libraries(adit_watch PUBLIC adit_console adit_net adit_rig)
