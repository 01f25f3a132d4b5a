adit_add_folder(USES base os algorithms pools)
target_link_libraries(adit_rig_file PRIVATE yaml-cpp Boost::headers)
