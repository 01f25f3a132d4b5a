adit_add_test(stratum
    SOURCES dialects_test.cpp dialogue.cpp untrusted_input_test.cpp url_test.cpp
    LIBRARIES adit_stratum)
