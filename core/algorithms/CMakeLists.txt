adit_add_folder(USES base)

# This is optimised in every build type, since a light cache would otherwise take minutes.
target_compile_options(adit_algorithms PRIVATE -O2)

# Sanitizers make a light cache six times slower, and most tests of the real program wait for one.
option(ADIT_SANITIZE_HASHING "Also apply ADIT_SANITIZE to Keccak and the dataset" OFF)
if(ADIT_SANITIZE AND NOT ADIT_SANITIZE_HASHING)
    set_source_files_properties(dataset.cpp keccak.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
