adit_add_folder(USES base os net rig_file worker)
target_compile_definitions(adit_devices PRIVATE ADIT_PLUGIN_SUBDIR="${ADIT_PLUGIN_SUBDIR}")
