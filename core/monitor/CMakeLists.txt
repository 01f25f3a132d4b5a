adit_add_folder(USES base os net rig_file mining console)
target_link_libraries(adit_monitor PRIVATE adit_json OpenSSL::Crypto)

# The dashboard is part of the program, so it needs no files at run time.
foreach(name index.html dashboard.css dashboard.js icon.svg)
    file(READ dashboard/${name} ${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS dashboard/${name})
endforeach()
configure_file(dashboard_files.hpp.in generated/monitor/dashboard_files.hpp @ONLY)
target_include_directories(adit_monitor PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
