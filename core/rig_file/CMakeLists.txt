adit_add_folder(USES base os algorithms net pools)
target_link_libraries(adit_rig_file PRIVATE yaml-cpp Boost::headers)
