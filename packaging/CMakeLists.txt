# What is installed beside the program and its plugins, and the packages that scripts/package makes of it all.

install(DIRECTORY ${PROJECT_SOURCE_DIR}/config ${PROJECT_SOURCE_DIR}/monitoring ${PROJECT_SOURCE_DIR}/docs
    DESTINATION share/doc/adit COMPONENT core)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/adit COMPONENT core)
install(FILES adit.service adit-control.socket adit-control@.service
    DESTINATION lib/systemd/system COMPONENT core)
install(FILES completions/adit.bash DESTINATION share/bash-completion/completions RENAME adit COMPONENT core)
install(FILES completions/adit.zsh DESTINATION share/zsh/vendor-completions RENAME _adit COMPONENT core)

if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT adit.1 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-manual $<TARGET_FILE:adit> adit.1
        DEPENDS adit make-manual adit.1.in VERBATIM)
    add_custom_target(manual ALL DEPENDS adit.1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/adit.1 DESTINATION share/man/man1 COMPONENT core)
endif()

# Only the portable build links it. Every build declares it, for the linter.
add_library(adit_no_openssl_config OBJECT EXCLUDE_FROM_ALL portable/no_openssl_config.cpp)
target_link_libraries(adit_no_openssl_config PRIVATE OpenSSL::Crypto)

if(ADIT_PORTABLE_PREFIX)
    include(portable/Extras.cmake)
    include(Packages.cmake)
endif()
