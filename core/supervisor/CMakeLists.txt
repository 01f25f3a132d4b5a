adit_add_library(supervisor account.cpp alarm_command.cpp background.cpp benchmark.cpp card_dataset.cpp
    card_finder.cpp card_worker.cpp cards.cpp real_machine.cpp
    direct_worker.cpp epoch_data.cpp epoch_store.cpp feed.cpp folders.cpp inspector.cpp light_cache_folder.cpp
    miner.cpp mining.cpp rule_check.cpp spawn.cpp survey.cpp thermostat.cpp worker_link.cpp worker_process.cpp)
target_link_libraries(adit_supervisor PUBLIC adit_console adit_farm adit_net adit_rig adit_worker
    PRIVATE Boost::headers OpenSSL::Crypto)
target_compile_definitions(adit_supervisor PRIVATE ADIT_PLUGIN_SUBDIR="${ADIT_PLUGIN_SUBDIR}")
