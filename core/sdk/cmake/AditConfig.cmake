# The CMake package of the plugin SDK: the target Adit::sdk, and the functions of the two files below.

get_filename_component(adit_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/AditTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AditPlugin.cmake")
include("${adit_prefix}/share/adit/sdk/common/Kernels.cmake")

# The program is packaged apart from the SDK, and only checking needs it.
find_program(Adit_PROGRAM adit HINTS "${adit_prefix}/bin" DOC "The program that checks plugins")
if(Adit_PROGRAM AND NOT TARGET Adit::adit)
    add_executable(Adit::adit IMPORTED)
    set_target_properties(Adit::adit PROPERTIES IMPORTED_LOCATION "${Adit_PROGRAM}")
endif()
unset(adit_prefix)
