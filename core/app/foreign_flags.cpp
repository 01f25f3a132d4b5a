#include "app/foreign_flags.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <string>

namespace adit::app {
namespace {

constexpr const char* no_fee = "Adit takes no fee";
constexpr const char* colours =
    "only a terminal gets colours, and NO_COLOR=1 in the environment turns them off";
constexpr const char* finds_dialect = "Adit finds out which protocol the pool speaks";

constexpr auto needless = std::to_array<NeedlessFlag>({
    {"--no-cpu", false, "a CPU mines only when asked for"},
    {"--cuda,--opencl", false, "Adit mines on every card; to choose, use -d or --backend"},
    {"--donate-level,--dev_location", true, no_fee},
    {"--ethstratum,--eth_stratum_mode", true, finds_dialect},
    {"--nicehash,--pool_force_ensub", false, finds_dialect},
    {"-k,--keepalive", false, "Adit keeps its connection alive"},
    {"--validate-shares,--cpu-check", false, "Adit verifies every share"},
    {"--bus_reorder,--pci-indexing", false, "cards are always numbered by PCI address"},
    {"--no-color,--no-colour,--disable_colors", false, colours},
    {"--nocolor", true, colours},
    {"--HWMON", true, "Adit always reads temperatures, fans and power"},
    {"--no-tui", false, "the log goes on above the live table, and TERM=dumb in the environment hides that"},
    {"--no-strict-ssl", false,
     "Adit always checks the pool's certificate; a pool's `fingerprint` in a rig file trusts another"},
});

struct Advice {
    const char* names;  ///< With spaces between them. One that ends in * stands for all that begin so.
    const char* text;
};

/// The first row that fits counts.
constexpr auto advice = std::to_array<Advice>({
    {"-V", "use --version"},
    {"--list-devices --list_devices --devices-info --print-platforms", "run `adit devices`"},
    {"--list-algos --list-coins", "run `adit algorithms`"},
    {"-B -M -Z --bench* --eth_epoch --prog_height --stress",
     "to measure the hashrate, run `adit bench -a COIN`"},
    {"--background", "run Adit as a service, or under tmux or nohup"},
    {"--dry-run", "run `adit config check` with the same flags"},
    {"--json --profile", "Adit's settings are in a rig file: `adit init` writes one, and -c reads it"},
    {"--a1", "use -a"},
    {"-O --userpass", "use -u for the wallet and -p for the password"},
    {"--dual* --a2 --a3 --url2 --user2 --pass2 --worker2 --zil* --enablezilcache --extra-dag-epoch --kas* "
     "--iron* --karlsen* --pyrin* --ton* --profit-per-mh",
     "a card mines one algorithm at a time, so leave out all that is about the second"},
    {"--devicesbypcie --ab-indexing --opencl-devices --cuda-devices --opencl_order --multi-device-arg-mode",
     "use -d with the numbers or the PCI addresses that `adit devices` shows"},
    {"-U -G --platform --opencl-platform --no-cl", "use --backend to choose a driver, or -d to choose cards"},
    {"--hardware --fpga*", "Adit mines on no FPGA, so leave it out"},
    {"-t --threads", "to mine on the CPU, use --backend cpu --device-option threads=N"},
    {"--api-password --api-key --api-generate-key --api-read-only --cm_api_password --http-access-token "
     "--http-no-restricted",
     "the API is read-only until a rig file gives `api: {token: ...}`"},
    {"--api-https --api-webserver*", "the API has no TLS, so put it behind an SSH tunnel or a proxy"},
    {"-b --api-bind-* --apiport --apihost --api-port --api_listen --api2_listen --cm_api_listen --http-*",
     "use --api-bind [HOST:]PORT, which serves Adit's own API and dashboard"},
    {"--log --log_file", "use --log-file FILE"},
    {"--log_rotate", "a rig file sets that, as in `log: {max_size: 10MiB, max_files: 5}`"},
    {"-S --syslog", "as a systemd service Adit logs to the journal; otherwise use --log-file FILE"},
    {"--debug --protocol-dump --log-network --pool_debug", "use -v"},
    {"-q --quiet", "a rig file sets that, as in `log: {level: warning}`"},
    {"--gpu-report-interval* --stats-interval --longstats --shortstats --log_interval --print-time",
     "a rig file sets that, as in `log: {status_interval: 30s}`"},
    {"-N --hashrate-av* --sharerate-avr --power-avg --hide-date --long-timestamps --long_timestamps "
     "--no-new-block-info --no-pool-url --temperature-color* --statsformat --hstats --vstats --digits "
     "--timeprint --compactaccept --basecolor --short_stats --high_score --force_colors --eth_no_job_logs",
     "the display has no such setting, so leave it out"},
    {"--temperature-* --temp-limit --temp_* --mem_temp_* --tstop --tstart --tmode",
     "a rig file sets the temperatures, as in `thermal: {pause_at: 80, resume_at: 65}`"},
    {"--clk_core_mhz", "use --core-clock"},
    {"--clk_mem_mhz", "use --memory-clock"},
    {"--clk_core_mv --cv --lock-cv",
     "use --core-voltage on AMD, and --core-clock with --core-offset on NVIDIA"},
    {"--fan_*", "use --fan with a percentage, or with a target such as t:65"},
    {"--reset-oc --no-oc-reset", "Adit puts settings back at its end, and `adit control reset` after a kill"},
    {"--mt --clk_* --pstate --dag-reset-mclock", "Adit has no such setting for a card, so leave it out"},
    {"-i --intensity --low-load", "Adit tunes its kernels itself; to leave a card some rest, use --throttle"},
    {"-L --dag-load-mode --gpu-init-mode --dagdelay --eth_stagger --prog_stagger",
     "to build one DAG at a time, write `stagger_builds: true` in a rig file"},
    {"--keepfree", "to cap a card's memory, use --device-option memory_limit_mib=N"},
    {"--lhr*", "NVIDIA's drivers from 520 on have no LHR limiter, so leave it out"},
    {"--eth_variant_mode", "name the algorithm with -a, such as etchash"},
    {"--no-hashrate-report --eth_hash_report", "give the pool `report_hashrate: false` in a rig file"},
    {"--kernel --tune --mode --dag-build-mode --dataset-mode --disable-dag-verify --eth_* --prog_* "
     "--autolykos* --ergo-prebuild --ethash-cache-dag --kawpow-cache-dag --cpu-*",
     "Adit tunes its kernels and builds its DAGs itself, so leave it out"},
    {"--proxy --socks5 -x", "give the pool `proxy: socks5://HOST:PORT` in a rig file"},
    {"--tls-fingerprint", "give the pool that `fingerprint` in a rig file"},
    {"--no-sni --dns-* --dns_*",
     "Adit uses the system's DNS and sends SNI, so leave it out; a pool's `proxy` in a rig file hides both"},
    {"-r -R -T --retries --retry-pause --timeout --back-to-main-pool-sec --reconnect-on-fail-shares "
     "--max-latency --pool_* --farm-retries --retry-delay --work-timeout --response-timeout "
     "--failover-timeout",
     "Adit fails over and returns by itself; a rig file has each pool's `timeouts` and `return_interval`"},
    {"--watchdog* --no-watchdog --script-* --event_script --exit-on-*",
     "Adit restarts a failed card itself, and runs a rig file's `healing: {command: ...}` if that fails"},
    {"--time-limit", "start Adit with `timeout SECONDS adit ...`, or give a rig file a `schedule`"},
    {"--farm-recheck", "give the node `poll_interval: 500ms` in a rig file"},
    {"--keep-gpu-busy", "a card rests while there is no job, so leave it out"},
    {"--autoupdate", "Adit never updates itself, so leave it out"},
    {"--daemon", "to mine for a node, give its http:// address to -o"},
});

bool names_flag(const Advice& row, std::string_view flag) {
    std::istringstream names(row.names);
    for (std::string name; names >> name;) {
        if (name.ends_with('*') ? flag.starts_with(name.substr(0, name.size() - 1)) : flag == name) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::span<const NeedlessFlag> needless_flags() {
    return needless;
}

std::optional<std::string_view> advice_for_flag(std::string_view flag) {
    const auto* row =
        std::ranges::find_if(advice, [&](const Advice& each) { return names_flag(each, flag); });
    return row == advice.end() ? std::nullopt : std::optional<std::string_view>(row->text);
}

}  // namespace adit::app
