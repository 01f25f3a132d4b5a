# Precompiled headers. Most of a typical file's compile time goes to the libraries' headers.
#
# They hide a missing #include, so scripts/lint parses every file without them.
# -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON turns them off.

set(ADIT_COMMON_HEADERS algorithm array atomic chrono condition_variable deque filesystem fstream functional list map
    memory mutex optional random set span sstream string thread variant vector fmt/core.h boost/json/parse.hpp
    boost/json/serialize.hpp)

# adit_precompile(TARGET [HEADER...]) asks for the common headers, and these, to be precompiled for TARGET.
function(adit_precompile target)
    set_property(GLOBAL APPEND PROPERTY ADIT_PRECOMPILING_TARGETS ${target})
    set_property(TARGET ${target} APPEND PROPERTY ADIT_HEADERS ${ARGN})
endfunction()

# A precompiled header serves only the options that made it. So this runs last, when every target's options are
# known, and makes one for each group of targets that agree in their headers and options.
function(adit_share_precompiled_headers)
    if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
        return()
    endif()
    get_property(targets GLOBAL PROPERTY ADIT_PRECOMPILING_TARGETS)
    list(REMOVE_DUPLICATES targets)
    foreach(target IN LISTS targets)
        get_property(headers TARGET ${target} PROPERTY ADIT_HEADERS)
        get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
        list(FILTER options EXCLUDE REGEX "^-Wno-")
        string(MD5 group "${headers};${options}")
        list(APPEND groups ${group})
        list(APPEND targets_of_${group} ${target})
        adit_count_precompiling_sources(${target} count)
        math(EXPR sources_of_${group} "${sources_of_${group}} + ${count}")
    endforeach()

    list(REMOVE_DUPLICATES groups)
    foreach(group IN LISTS groups)
        # Making one takes about as long as it saves on this many files.
        if(sources_of_${group} GREATER 4)
            adit_add_precompiled_header(${targets_of_${group}})
        endif()
    endforeach()
endfunction()

# Leaves out the sources that have options of their own, and counts the rest.
function(adit_count_precompiling_sources target result)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(LENGTH sources count)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
        get_property(options SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS)
        if(options)
            set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
            math(EXPR count "${count} - 1")
        endif()
    endforeach()
    set(${result} ${count} PARENT_SCOPE)
endfunction()

# Makes one precompiled header for these targets, in a target of its own, so that none waits for another.
function(adit_add_precompiled_header first)
    set(owner ${first}_headers)
    get_property(headers TARGET ${first} PROPERTY ADIT_HEADERS)
    get_property(options TARGET ${first} PROPERTY COMPILE_OPTIONS)

    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${owner} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
    set_property(TARGET ${owner} PROPERTY COMPILE_OPTIONS ${options})
    target_link_libraries(${owner} PRIVATE fmt::fmt adit_json)
    if(gtest/gtest.h IN_LIST headers)
        target_link_libraries(${owner} PRIVATE GTest::gtest)
    endif()
    list(PREPEND headers ${ADIT_COMMON_HEADERS})
    list(TRANSFORM headers REPLACE ".+" "<\\0>")
    target_precompile_headers(${owner} PRIVATE ${headers})

    foreach(target IN LISTS ARGV)
        target_precompile_headers(${target} REUSE_FROM ${owner})
        target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${owner},COMPILE_DEFINITIONS>)
        # CMake gives programs -fPIE, which a header made for libraries does not serve.
        target_compile_options(${target} PRIVATE -fPIC)
    endforeach()
endfunction()
