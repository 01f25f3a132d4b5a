adit_add_folder(USES sdk base os algorithms worker)

# The time goes to plugins and to core/algorithms. Optimising the rest would only slow the build.
target_compile_options(adit_check PRIVATE -O0)
