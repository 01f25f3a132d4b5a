# CPack's settings. The install components are core, sdk and plugin-NAME.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME adit)
set(CPACK_PACKAGE_CONTACT "The Adit maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Open, no-fee GPU miner for Ethash, the ProgPoW family, FishHash and Autolykos2")
set(CPACK_PACKAGE_FILE_NAME adit-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adit (= ${PROJECT_VERSION})")

set(plugin_packages "")
get_property(plugins TARGET plugins PROPERTY MANUALLY_ADDED_DEPENDENCIES)
foreach(plugin IN LISTS plugins)
    string(REPLACE adit- "" name ${plugin})
    string(TOUPPER plugin-${name} component)
    set(CPACK_DEBIAN_${component}_DESCRIPTION "The ${name} backend.")
    list(APPEND plugin_packages adit-plugin-${name})
endforeach()
list(JOIN plugin_packages ", " plugin_packages)

set(CPACK_DEBIAN_CORE_PACKAGE_NAME adit)
set(CPACK_DEBIAN_CORE_DESCRIPTION "The program and its systemd unit. It needs a plugin to mine.")
set(CPACK_DEBIAN_CORE_PACKAGE_DEPENDS "libc6 (>= ${ADIT_OLDEST_GLIBC}), adduser")
set(CPACK_DEBIAN_CORE_PACKAGE_RECOMMENDS "ca-certificates, ${plugin_packages}")
set(CPACK_DEBIAN_CORE_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_CORE_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_LIST_DIR}/debian/)
set(CPACK_DEBIAN_CORE_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PLUGIN-OPENCL_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_SDK_DESCRIPTION "Headers, kernel sources and CMake files for writing a plugin.")

include(CPack)
