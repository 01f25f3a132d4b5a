# A project of its own, which needs only the installed SDK.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(AditExample LANGUAGES C)
set(CMAKE_C_STANDARD 11)

find_package(Adit REQUIRED)

adit_build_plugin(example ethash.c plugin.c)

enable_testing()
adit_check_plugin(example)
