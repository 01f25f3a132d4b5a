adit_add_folder(USES sdk base os algorithms worker devices)

# The time goes to plugins and to pow. Optimising the rest would only slow the build.
target_compile_options(adit_check PRIVATE -O0)
