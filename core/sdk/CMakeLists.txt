add_library(adit_sdk INTERFACE)
target_include_directories(adit_sdk INTERFACE include)
