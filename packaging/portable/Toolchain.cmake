# Builds against an old glibc, with every other library linked in. scripts/package installs the tools and the
# libraries in the folder ADIT_PORTABLE_PREFIX. The compiler finds its sysroot by itself.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ADIT_PORTABLE_PREFIX)
set(CMAKE_C_COMPILER ${ADIT_PORTABLE_PREFIX}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${ADIT_PORTABLE_PREFIX}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_FIND_ROOT_PATH ${ADIT_PORTABLE_PREFIX})
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_PROJECT_TOP_LEVEL_INCLUDES ${CMAKE_CURRENT_LIST_DIR}/StaticLibraries.cmake)

set(CMAKE_C_FLAGS_INIT "-pthread -fstack-protector-strong -D_FORTIFY_SOURCE=2")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})

# A libstdc++ carried as a file would be loaded ahead of the newer one that a GPU driver may need. The
# compiler's own specs, unlike conda's, put no path of the build machine into the binaries' library search.
# libgcc_s, which glibc itself needs, stays shared: with two unwinders, a plugin's exception could not be caught.
set(CMAKE_MODULE_LINKER_FLAGS_INIT
    "-specs=builtin.specs -static-libstdc++ -Wl,--gc-sections,-z,defs,-z,relro,-z,now")
set(CMAKE_EXE_LINKER_FLAGS_INIT "${CMAKE_MODULE_LINKER_FLAGS_INIT} -pie")
