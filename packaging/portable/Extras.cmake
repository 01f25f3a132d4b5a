# What the portable build adds to the program, and the licences of the libraries that it links in.

target_compile_options(adit_os PRIVATE -include ${CMAKE_CURRENT_LIST_DIR}/old_glibc.hpp)
target_link_libraries(adit PRIVATE adit_no_openssl_config)
target_compile_options(adit_check PRIVATE -U_FORTIFY_SOURCE)  # It needs the optimiser, which is off there.

set(licences share/doc/adit/licenses)
foreach(package cli11 fmt libboost-headers libopenssl-static opencl-headers spdlog yaml-cpp-static)
    file(GLOB record ${ADIT_PORTABLE_PREFIX}/conda-meta/${package}-[0-9]*.json)
    file(READ "${record}" facts)
    string(JSON version GET "${facts}" version)
    string(JSON unpacked GET "${facts}" extracted_package_dir)
    if(NOT IS_DIRECTORY ${unpacked}/info/licenses)
        message(FATAL_ERROR "The licence of ${package} has left micromamba's cache: "
            "delete ${ADIT_PORTABLE_PREFIX} and run scripts/package again")
    endif()
    install(DIRECTORY ${unpacked}/info/licenses/ DESTINATION ${licences}/${package}-${version} COMPONENT core)
endforeach()
install(DIRECTORY ${ADIT_PORTABLE_PREFIX}/share/licenses/libstdc++ DESTINATION ${licences} COMPONENT core)
