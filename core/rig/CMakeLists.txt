adit_add_library(rig document.cpp field.cpp nearest.cpp quantities.cpp rig.cpp rig_file.cpp
    section.cpp text.cpp values.cpp)
target_link_libraries(adit_rig PUBLIC adit_pow adit_stratum PRIVATE yaml-cpp)
