set(answers_file ${PROJECT_SOURCE_DIR}/tests/known_answers.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${answers_file})
file(READ ${answers_file} answers)
file(CONFIGURE OUTPUT known_answers.cpp CONTENT
    "namespace adit::test { extern const char* const known_answers_json = R\"(@answers@)\"; }\n" @ONLY)

add_library(adit_test_vectors STATIC vectors.cpp ${CMAKE_CURRENT_BINARY_DIR}/known_answers.cpp)
target_include_directories(adit_test_vectors PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(adit_test_vectors PUBLIC adit_algorithms PRIVATE adit_json OpenSSL::Crypto)

add_library(adit_plain_references STATIC plain_ethash.cpp plain_families.cpp plain_progpow.cpp)
target_include_directories(adit_plain_references PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(adit_plain_references PUBLIC adit_algorithms)

adit_add_test(algorithms SOURCES families_test.cpp hashing_test.cpp numbers_test.cpp plain_test.cpp
    LIBRARIES adit_algorithms adit_plain_references adit_test_vectors Boost::headers OpenSSL::Crypto)
