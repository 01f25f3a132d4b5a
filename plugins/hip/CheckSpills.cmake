# Script: fails, and removes the code object FILE, if one of its search kernels keeps anything in scratch memory.
# READELF is llvm-readelf.

execute_process(COMMAND ${READELF} --notes ${FILE} OUTPUT_VARIABLE notes COMMAND_ERROR_IS_FATAL ANY)
set(figures "\\.private_segment_fixed_size: +([0-9]+)[^-]*\\.sgpr_spill_count: +([0-9]+)[^-]*")
string(APPEND figures "\\.symbol: +([a-z0-9_]*search[a-z0-9_]*)\\.kd[^-]*\\.vgpr_spill_count: +([0-9]+)")
string(REGEX MATCHALL "${figures}" kernels "${notes}")

set(faults "")
if(NOT kernels)
    set(faults "\n  it has no search kernel")
endif()
foreach(kernel IN LISTS kernels)
    string(REGEX MATCH "${figures}" ignored "${kernel}")
    if(CMAKE_MATCH_1 OR CMAKE_MATCH_2 OR CMAKE_MATCH_4)
        string(APPEND faults "\n  ${CMAKE_MATCH_3} spills: ${CMAKE_MATCH_1} bytes of scratch memory, "
            "${CMAKE_MATCH_2} scalar and ${CMAKE_MATCH_4} vector registers")
    endif()
endforeach()

if(faults)
    file(REMOVE ${FILE})
    message(FATAL_ERROR "${FILE}:${faults}")
endif()
