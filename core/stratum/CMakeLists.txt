adit_add_library(stratum line_buffer.cpp url.cpp)
target_link_libraries(adit_stratum PUBLIC adit_pow adit_json)
