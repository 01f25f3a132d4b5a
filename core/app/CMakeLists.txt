add_executable(adit bench.cpp command_line.cpp config_check.cpp demo.cpp demo_pool.cpp devices.cpp hardware.cpp
    hash.cpp main.cpp measure.cpp mine.cpp plugin_check.cpp plugin_list.cpp probe.cpp running_rig.cpp settings.cpp
    hang_up.cpp init_process.cpp)
add_executable(Adit::adit ALIAS adit)
target_link_libraries(adit PRIVATE adit_check adit_supervisor adit_watch adit_json CLI11::CLI11)
install(TARGETS adit DESTINATION bin COMPONENT core)
