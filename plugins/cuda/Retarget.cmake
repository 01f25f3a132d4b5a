# Script: rewrites the PTX file PTX in place for TARGET, an architecture newer than its compiler knows, in the
# PTX version VERSION. The instructions need no change, because PTX only grows.

file(READ ${PTX} text)
string(REGEX REPLACE "\n\\.version [0-9.]+\n\\.target sm_[0-9]+\n" "\n.version ${VERSION}\n.target ${TARGET}\n"
    retargeted "${text}")
if(retargeted STREQUAL text)
    message(FATAL_ERROR "${PTX} has no .version and .target to replace")
endif()
file(WRITE ${PTX} "${retargeted}")
