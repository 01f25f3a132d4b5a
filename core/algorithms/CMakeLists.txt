adit_add_folder(USES base)

# This is optimised in every build type, since a light cache would otherwise take minutes.
target_compile_options(adit_algorithms PRIVATE -O2)
