adit_add_library(watch
    api_server.cpp
    display.cpp
    ethminer_rpc.cpp
    figures.cpp
    gate.cpp
    health.cpp
    history.cpp
    live_table.cpp
    metrics.cpp
    routes.cpp
    service_notifier.cpp
    status_json.cpp
    status_text.cpp)
target_link_libraries(adit_watch PUBLIC adit_console adit_net adit_rig PRIVATE adit_json OpenSSL::Crypto)

# The dashboard is part of the program, so it needs no files at run time.
foreach(name index.html dashboard.css dashboard.js icon.svg)
    file(READ dashboard/${name} ${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS dashboard/${name})
endforeach()
configure_file(dashboard_files.hpp.in generated/watch/dashboard_files.hpp @ONLY)
target_include_directories(adit_watch PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
