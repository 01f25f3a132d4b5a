#pragma once

#include <string>
#include <vector>

namespace adit::app {

/// The command line as typed. Each command takes some of these.
struct Flags {
    std::string rig_file;
    std::vector<std::string> pool_urls;
    std::string algorithm;
    std::string backend;
    std::vector<std::string> plugin_dirs;
    std::vector<std::string> device_options;
    std::string api_bind;
    std::string block = "0";
    std::string header;
    std::string nonce;
    std::string plugin_file;
    std::vector<std::string> cases;
    std::vector<std::string> skipped_cases;
    double seconds = 10;
    int deadline_seconds = 60;
    bool in_process = false;
    bool json = false;
    bool verbose = false;
};

}  // namespace adit::app
