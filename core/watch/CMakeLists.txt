adit_add_library(watch service_notifier.cpp)
target_link_libraries(adit_watch PUBLIC adit_console adit_net adit_rig)
