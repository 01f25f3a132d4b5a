# Builds the calling folder as adit_NAME. Its headers are included as "NAME/file.hpp".
function(adit_add_library name)
    add_library(adit_${name} STATIC ${ARGN})
    target_include_directories(adit_${name} PUBLIC ${PROJECT_SOURCE_DIR}/core)
endfunction()

foreach(folder sdk pow stratum farm worker net rig console watch supervisor check app)
    add_subdirectory(${folder})
endforeach()
