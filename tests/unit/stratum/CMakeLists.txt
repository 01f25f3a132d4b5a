adit_add_test(stratum
    SOURCES dialects_test.cpp dialogue.cpp secrets_test.cpp untrusted_input_test.cpp url_test.cpp wallet_test.cpp
    LIBRARIES adit_stratum)
