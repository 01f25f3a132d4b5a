add_library(adit_sdk INTERFACE)
add_library(Adit::sdk ALIAS adit_sdk)
set_target_properties(adit_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(adit_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:include> $<INSTALL_INTERFACE:share/adit/sdk>)

add_library(adit_abi_layout OBJECT abi_layout.c)
target_link_libraries(adit_abi_layout PRIVATE adit_sdk)

# The install component sdk. It holds no binary, and no path outside its own prefix.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(AditConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
configure_file(adit.pc.in adit.pc @ONLY)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sdk)
set(common ${PROJECT_SOURCE_DIR}/plugins/common)
install(DIRECTORY include/ DESTINATION include)
install(TARGETS adit_sdk EXPORT AditTargets)
install(EXPORT AditTargets NAMESPACE Adit:: DESTINATION share/cmake/Adit)
install(FILES cmake/AditConfig.cmake cmake/AditPlugin.cmake cmake/plugin.map
    ${CMAKE_CURRENT_BINARY_DIR}/AditConfigVersion.cmake DESTINATION share/cmake/Adit)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/adit.pc DESTINATION share/pkgconfig)
install(DIRECTORY ${common}/kernels DESTINATION share/adit/sdk/common)
install(FILES ${common}/Kernels.cmake ${common}/embedded.cpp.in ${common}/embedded.hpp
    DESTINATION share/adit/sdk/common)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/plugins/example DESTINATION share/adit/sdk PATTERN build EXCLUDE)
