# The libraries that the core needs. Each plugin looks for its own SDK.

find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL 3 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)

# Boost.JSON is compiled here, so that no Boost binary is needed to build or to run.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/boost_json.cpp CONTENT "#include <boost/json/src.hpp>\n")
add_library(adit_json STATIC ${PROJECT_BINARY_DIR}/boost_json.cpp)
target_link_libraries(adit_json PUBLIC Boost::headers)
target_compile_definitions(adit_json PUBLIC BOOST_ALL_NO_LIB)
