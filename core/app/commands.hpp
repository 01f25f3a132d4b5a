#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace adit::app {

/// One of -o, -u, -w, -p and --tls.
struct PoolFlag {
    enum class Kind { url, user, worker, password, tls };

    Kind kind = Kind::url;
    std::string value;
};

/// The command line as typed. Each command takes some of these.
struct Flags {
    std::string rig_file;
    std::string new_rig_file = "rig.yaml";
    std::vector<PoolFlag> pools;  ///< In the order in which they were typed.
    std::string algorithm;
    std::string coin;
    std::optional<std::string> device_list;
    std::string log_file;
    std::string backend;
    std::vector<std::string> plugin_dirs;
    std::vector<std::string> device_options;
    std::string api_bind;
    std::string exit_if_unpaid;
    std::string block;
    std::string header;
    std::string nonce;
    std::string plugin_file;
    std::vector<std::string> cases;
    std::vector<std::string> skipped_cases;
    std::map<std::string, std::string> controls;  ///< By each flag's first name, such as "--power-limit".
    std::optional<double> power_price;
    std::optional<double> income;
    int memory_headroom = 0;
    bool by_power_limit = false;
    double seconds = 10;
    int deadline_seconds = 60;
    bool in_process = false;
    bool json = false;
    bool verbose = false;
};

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_unpaid = 3;

/// Runs the command that the arguments name, and returns its exit code.
int run_command_line(int argc, const char* const* argv);

// Each command has a file of its own. It returns its exit code, and throws rig_file::Error for a user's
// mistake.
int mine(const Flags& flags);
int init(const Flags& flags);
int doctor(const Flags& flags);
int list_algorithms(const Flags& flags);
int demo(const Flags& flags);
int bench(const Flags& flags);
int tune(const Flags& flags);
int control_reset(const Flags& flags);
int devices(const Flags& flags);
int probe(const Flags& flags);
int hash(const Flags& flags);
int config_check(const Flags& flags);
int notify_test(const Flags& flags);
int plugin_list(const Flags& flags);
int plugin_check(const Flags& flags);

}  // namespace adit::app
