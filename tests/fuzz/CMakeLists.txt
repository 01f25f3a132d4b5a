# libFuzzer targets. scripts/fuzz builds and runs them.
option(ADIT_FUZZ "Build the fuzz targets, which need Clang" OFF)
if(NOT ADIT_FUZZ)
    # Never built: it gives the linter and editors the flags for these files.
    add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL dialect_fuzzer.cpp url_fuzzer.cpp)
    target_link_libraries(fuzz_sources PRIVATE adit_pools)
    return()
endif()

# The tests under ASan share this build, which optimises little else.
set(fuzzed_options -O1 -gline-tables-only -fsanitize=fuzzer-no-link)
foreach(library adit_base adit_pools adit_json)
    target_compile_options(${library} PRIVATE ${fuzzed_options})
endforeach()

# The fuzzers use no socket, and instrumenting Asio would only slow the build and the tests.
set_source_files_properties(${PROJECT_SOURCE_DIR}/core/net/host.cpp ${PROJECT_SOURCE_DIR}/core/net/line_buffer.cpp
    TARGET_DIRECTORY adit_net PROPERTIES COMPILE_OPTIONS "${fuzzed_options}")

add_custom_target(fuzzers)

function(adit_add_fuzzer name source)
    add_executable(fuzz_${name} ${source})
    target_compile_options(fuzz_${name} PRIVATE -O1 -gline-tables-only)
    adit_precompile(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE adit_pools)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
endfunction()

adit_add_fuzzer(url url_fuzzer.cpp)

# One program serves every dialect, and takes its dialect from the name of the link that started it.
adit_add_fuzzer(dialect dialect_fuzzer.cpp)
foreach(dialect getwork classic eth_proxy ethereum_stratum_1 ethereum_stratum_2 kawpow iron_fish ergo)
    add_custom_command(TARGET fuzz_dialect POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E create_symlink fuzz_dialect $<TARGET_FILE_DIR:fuzz_dialect>/fuzz_${dialect})
endforeach()
