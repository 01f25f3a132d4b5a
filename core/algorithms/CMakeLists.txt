adit_add_folder(USES base)

# Unoptimised, a light cache takes minutes, which would make every other build type useless.
target_compile_options(adit_algorithms PRIVATE -O2)
