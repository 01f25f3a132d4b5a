# How a plugin gets the kernel source, and how it embeds what it makes of it.

function(adit_join_kernels output platform files)
    set(kernels ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels)
    set(parts "")
    foreach(header IN LISTS platform)
        if(NOT header MATCHES "\\.h$")
            set(header ${kernels}/platform/${header}.h)
        endif()
        cmake_path(ABSOLUTE_PATH header)
        list(APPEND parts ${header})
    endforeach()
    list(TRANSFORM files PREPEND ${kernels}/)
    list(APPEND parts ${kernels}/interface.h ${files})
    add_custom_command(OUTPUT ${output} COMMAND ${CMAKE_COMMAND} -E cat ${parts} > ${output}
        DEPENDS ${parts} VERBATIM)
endfunction()

# Makes the file OUTPUT, which includes nothing: kernels/platform/NAME.h for each name that follows, and then
# the shared kernels. A name that ends in .h is the path of the caller's own header.
function(adit_kernel_source output)
    adit_join_kernels(${output} "${ARGN}" "primitives.h;lanes.h;chunks.h;reads.h;keccak.h;dataset.h;ethash.h;search.h;ethash_entries.h;probe.h")
endfunction()

# Does the same for the search of KawPow and the other ProgPoW variants, which a period's program completes.
function(adit_kawpow_source output)
    adit_join_kernels(${output} "${ARGN}" "progpow_shape.h;primitives.h;lanes.h;chunks.h;keccak.h;progpow.h;search.h;progpow_entry.h")
endfunction()

# Each of these families has a module of its own, which a card compiles when it first mines that family.
set(ADIT_KERNEL_MODULES fishhash autolykos CACHE INTERNAL "")

# Makes the source MODULE.EXTENSION of each in the current binary folder, and lists their paths in RESULT.
function(adit_module_sources result extension)
    set(fishhash blake3.h fishhash.h)
    set(autolykos blake2b.h autolykos_table.h autolykos.h)
    set(sources "")
    foreach(module IN LISTS ADIT_KERNEL_MODULES)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/${module}.${extension})
        adit_join_kernels(${source} "${ARGN}" "primitives.h;lanes.h;chunks.h;reads.h;${${module}};search.h;module_entries.h")
        list(APPEND sources ${source})
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Defines adit::gpu::embedded_files() in TARGET, for the files whose absolute paths follow.
function(adit_embed_files target)
    set(definitions "")
    set(entries "")
    foreach(path IN LISTS ARGN)
        cmake_path(GET path FILENAME name)
        string(MAKE_C_IDENTIFIER "adit_embedded_${name}" symbol)
        string(APPEND definitions "ADIT_EMBED(${symbol}, \"${path}\")\n")
        string(APPEND entries "        {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    endforeach()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.cpp.in ${source} @ONLY)
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
    target_sources(${target} PRIVATE ${source})
endfunction()
