# Script: fails unless PLUGIN needs only the C and C++ runtimes, and exports only its entry point. READELF is readelf.

execute_process(COMMAND ${READELF} --wide --dynamic --dyn-syms ${PLUGIN} OUTPUT_VARIABLE listing
    COMMAND_ERROR_IS_FATAL ANY)

string(REGEX MATCHALL "Shared library: .[^]]+." libraries "${listing}")
list(FILTER libraries EXCLUDE REGEX ": .(ld|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so)")
if(libraries)
    message(FATAL_ERROR "${PLUGIN} needs more than the runtimes: ${libraries}")
endif()

string(REGEX MATCHALL "(GLOBAL|WEAK|UNIQUE) +DEFAULT +(\\[[^]]*\\] +)?[0-9]+ [^\n]+" exports "${listing}")
if(NOT exports MATCHES "^[^;]* adit_plugin_entry$")
    message(FATAL_ERROR "${PLUGIN} must export only its entry point: ${exports}")
endif()
