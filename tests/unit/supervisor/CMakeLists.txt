adit_add_test(supervisor SOURCES cards_test.cpp light_cache_folder_test.cpp text_test.cpp
    LIBRARIES adit_supervisor adit_json adit_test_support)
