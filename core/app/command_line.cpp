#include "app/commands.hpp"

#include "app/control_flags.hpp"
#include "app/foreign_flags.hpp"
#include "app/settings.hpp"
#include "app/usage_mistakes.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <tuple>

namespace adit::app {
namespace {

using Arguments = std::vector<std::string>;

/// Messages quote the values of other options, so a URL that has strayed there is refused before any can.
void refuse_stray_urls(CLI::App& command) {
    for (CLI::Option* option : command.get_options()) {
        const bool has_key = option->check_lname("device-option");
        const auto check = [has_key](const std::string& value) -> std::string {
            const bool stray = looks_like_url(has_key ? value.substr(0, value.find('=')) : value);
            return stray ? fmt::format("takes no URL; {}", where_urls_go) : "";
        };
        const bool takes_any_text =
            option->check_lname("pool") || option->check_lname("pass") || option->check_lname("password");
        const bool takes_login = option->check_lname("user") || option->check_lname("username");
        // A login such as COIN:WALLET.rig1/me@mail.example looks like the start of a URL.
        if (takes_login) {
            option->transform(CLI::Validator(
                [check](const std::string& value) {
                    return value.find("://") != std::string::npos ? check(value) : "";
                },
                ""));
        } else if (!takes_any_text) {
            // Unlike check(), this puts it before the option's own checks.
            option->transform(CLI::Validator(check, ""));
        }
    }
    for (CLI::App* subcommand : command.get_subcommands({})) {
        refuse_stray_urls(*subcommand);
    }
}

/// `adit help X` means `adit X --help`, and flags without a command are those of `mine`.
Arguments with_command(Arguments arguments) {
    const std::string first = arguments.empty() ? "" : arguments.front();
    if (first == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
    } else if (first.starts_with('-') && first != "-h" && first != "--help" && first != "--version") {
        arguments.insert(arguments.begin(), "mine");
    }
    const auto gives_level = [](const std::string& flag, const std::string& next) {
        return flag == "-v" && parse_number<unsigned>(next).has_value();
    };
    if (std::ranges::adjacent_find(arguments, gives_level) != arguments.end()) {
        throw rig_file::Error("-v takes no level, unlike ethminer's: write -v alone");
    }
    return arguments;
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "adit " ADIT_VERSION);
        app_.require_subcommand(0, 1);
        app_.footer(
            "Flags without a command are those of `mine`, and `adit help COMMAND` lists a command's.\n"
            "Example: adit -a kawpow -o stratum+tcp://pool.example:4444 -u WALLET -w rig1");
        add_everyday_commands();
        add_measuring_commands();
        add_other_commands();
        refuse_stray_urls(app_);
    }

    int run(const Arguments& typed) {
        try {
            Arguments arguments = with_command(typed);
            std::ranges::reverse(arguments);  // CLI11 takes them from the back.
            app_.parse(arguments);
        } catch (const CLI::Success& help_or_version) {
            return app_.exit(help_or_version);
        } catch (const CLI::ExtrasError&) {
            for (const std::string& line : describe_unexpected(usage_of(typed))) {
                log::error("{}", line);
            }
            return exit_usage;
        } catch (const CLI::ParseError& mistake) {
            throw rig_file::Error(std::string(mistake.what()) + " (see --help)");
        }
        if (command_ == nullptr) {
            std::cerr << app_.help();
            return exit_usage;
        }
        for (const auto& [option, name, reason] : needless_) {
            if (option->count() > 0) {
                log::info("{} is not needed: {}", name, reason);
            }
        }
        return command_(flags_);
    }

private:
    using Command = int (*)(const Flags&);

    void add_everyday_commands() {
        with_mining_flags(add(app_, "mine", "Mine for the pools that you name", mine,
                              "-a kawpow -o stratum+tcp://pool.example:4444 -u WALLET -w rig1"));

        with_pools(with_plugin_choice(with_algorithm(
                       add(app_, "init", "Ask for a coin, a pool and a wallet, and write a rig file", init,
                           "rig.yaml"))))
            .add_option("file", flags_.new_rig_file, "The rig file to write")
            ->capture_default_str();

        with_json(with_algorithm(with_plugin_dirs(with_rig(
            add(app_, "doctor", "Check the drivers, rights, memory and plugins", doctor, "-c rig.yaml")))));
        with_json(
            with_devices(add(app_, "devices", "List the cards, what each mines and how long the DAG fits",
                             devices, "-a ETC")));
        with_json(add(app_, "algorithms", "List the algorithms, their coins and today's DAG sizes",
                      list_algorithms, "--json"));
        with_block(
            with_devices(add(app_, "demo", "Mine a few shares for a built-in pool", demo, "-a kawpow")));
    }

    void add_measuring_commands() {
        with_json(
            with_block(with_controls(with_devices(add(
                app_, "bench", "Measure and verify each card's hashrate", bench, "-a ETC --seconds 30")))))
            .add_option("--seconds", flags_.seconds, "How long to measure")
            ->capture_default_str()
            ->type_name("S");
        with_json(with_block(
            with_devices(add(app_, "probe", "Measure what limits each card", probe, "-a ETC -d 0"))));
        with_tuning_goal(with_json(with_block(with_controls(with_pools(with_devices(
            add(app_, "tune", "Find each card's most efficient settings", tune, "-c rig.yaml")))))));
    }

    void add_other_commands() {
        CLI::App& checking = with_mining_flags(add(add_group("config", "Work with rig files"), "check",
                                                   "Check a rig file and flags, and print the settings",
                                                   config_check, "rig.yaml"));
        checking.add_option("rig", flags_.rig_file, "The rig file")->excludes("--config");

        add(add_group("control", "Work with clocks, power limits and fans"), "reset",
            "Put back what a run that was killed has set", control_reset, "");

        with_rig(add(add_group("notify", "Work with notifications"), "test",
                     "Send a test message to each URL in the rig file's `notify`", notify_test,
                     "-c rig.yaml"));

        CLI::App& plugins = add_group("plugin", "Work with plugins");
        with_json(
            with_plugin_dirs(with_rig(add(plugins, "list", "List the plugins", plugin_list, "--json"))));
        with_check_flags(with_json(with_device_options(with_rig(
            add(plugins, "check", "Check that a plugin keeps to the ABI", plugin_check, "adit-mine.so")))));

        CLI::App& hashing = with_json(with_block(
            with_algorithm(add(app_, "hash", "Compute one hash", hash,
                               "-a ethash --block 0 --nonce 1 --header " + std::string(64, '0')))));
        hashing.get_option("--algo")->required();
        hashing.get_option("--block")->required();
        hashing.add_option("--header", flags_.header, "The header's hash, or for fishhash the whole header")
            ->type_name("HEX")
            ->required();
        hashing.add_option("--nonce", flags_.nonce, "The nonce")->type_name("HEX")->required();
    }

    /// CLI11's own message quotes every argument that it did not expect, and any may be a password.
    Usage usage_of(const Arguments& typed) const {
        Usage usage{.arguments = typed, .unexpected = app_.remaining(true)};
        for (const CLI::App* command : app_.get_subcommands({})) {
            usage.commands.push_back(command->get_name());
        }
        const CLI::App* chosen = &app_;
        while (!chosen->get_subcommands().empty()) {
            chosen = chosen->get_subcommands().front();
        }
        for (const CLI::Option* option : chosen->get_options()) {
            for (const std::string& name : option->get_group().empty() ? Arguments() : option->get_lnames()) {
                usage.options.push_back("--" + name);
            }
        }
        usage.is_mining = chosen->get_option_no_throw("--api-bind") != nullptr;
        return usage;
    }

    CLI::App& add_group(const char* name, const char* description) {
        return *app_.add_subcommand(name, description)->require_subcommand(1);
    }

    CLI::App& add(CLI::App& parent, const char* name, const char* description, Command command,
                  const std::string& example_arguments) {
        CLI::App& added =
            *parent.add_subcommand(name, description)->callback([this, command] { command_ = command; });
        const bool is_in_group = &parent != &app_;
        const std::string example =
            fmt::format("Example: adit {}{}{}{}", is_in_group ? parent.get_name() + " " : "", name,
                        example_arguments.empty() ? "" : " ", example_arguments);
        if (is_in_group) {
            parent.footer(example);
        }
        return *added.footer(example);
    }

    static void add_list(CLI::App& command, const char* name, std::vector<std::string>& values,
                         const char* type, const char* description) {
        command.add_option(name, values, description)->type_name(type)->allow_extra_args(false);
    }

    CLI::App& with_json(CLI::App& command) {
        command.add_flag("--json", flags_.json, "Print the results as JSON");
        return command;
    }

    CLI::App& with_algorithm(CLI::App& command) {
        command
            .add_option("-a,--algo,--algorithm", flags_.algorithm,
                        "An algorithm or a coin's ticker; see `adit algorithms`")
            ->type_name("NAME");
        command.add_option("--coin", flags_.coin)->group("");
        return command;
    }

    CLI::App& with_block(CLI::App& command) {
        command.add_option("--block", flags_.block, "The block height, which sets the DAG's size")
            ->type_name("N");
        return command;
    }

    CLI::App& with_plugin_dirs(CLI::App& command) {
        add_list(command, "--plugin-dir", flags_.plugin_dirs, "DIR", "Another folder of plugins");
        return command;
    }

    CLI::App& with_rig(CLI::App& command) {
        command.add_option("-c,--config", flags_.rig_file, "The rig file; flags override it")
            ->type_name("RIG.yaml");
        command.add_flag("-v,--verbose", flags_.verbose, "Log details too");
        return command;
    }

    CLI::App& with_device_options(CLI::App& command) {
        add_list(command, "--device-option", flags_.device_options, "KEY=VALUE",
                 "An option for every device whose plugin takes it");
        return command;
    }

    CLI::App& with_plugin_choice(CLI::App& command) {
        with_plugin_dirs(command)
            .add_option("--backend", flags_.backend, "Use only this plugin")
            ->type_name("NAME");
        return command;
    }

    CLI::App& with_devices(CLI::App& command) {
        with_algorithm(with_rig(command))
            .add_option("-d,--devices", flags_.device_list, "Use only these cards, by number or PCI address")
            ->type_name("N,...");
        return with_device_options(with_plugin_choice(command));
    }

    CLI::Option* add_pool_flag(CLI::App& command, PoolFlag::Kind kind, const char* names,
                               const char* description) {
        const auto keep = [this, kind](const std::string& value) { flags_.pools.push_back({kind, value}); };
        return command.add_option_function<std::string>(names, keep, description)->trigger_on_parse();
    }

    CLI::App& with_pools(CLI::App& command) {
        using enum PoolFlag::Kind;
        add_pool_flag(command, url, "-o,-P,--url,--pool", "[scheme://]host:port; repeat it for backup pools")
            ->type_name("URL");
        add_pool_flag(command, user, "-u,--user", "Your wallet or pool account, which is sent as typed")
            ->type_name("WALLET");
        add_pool_flag(command, worker, "-w,--worker", "This rig's name at the pool")->type_name("NAME");
        add_pool_flag(command, password, "-p,--pass", "The pool's password, if it wants one")
            ->type_name("TEXT");
        add_pool_flag(command, tls, "--tls", "Use TLS for the pool before it")
            ->expected(0, 1)
            ->type_name("[on|off]");
        add_pool_flag(command, user, "--username,--wallet", "")->group("");
        add_pool_flag(command, worker, "--rig-id,--rig_id,--eth_worker", "")->group("");
        add_pool_flag(command, password, "--password", "")->group("");
        return command;
    }

    CLI::App& with_mining_flags(CLI::App& command) {
        with_devices(with_pools(command));
        command.add_option("-l,--log-file", flags_.log_file, "Log to this file too")->type_name("FILE");
        command.add_option("--log-path,--logfile", flags_.log_file)->group("");
        command
            .add_option("--api-bind", flags_.api_bind,
                        "Serve the dashboard and the API; a bare port is on loopback")
            ->type_name("[HOST:]PORT");
        command
            .add_option("--exit-if-unpaid", flags_.exit_if_unpaid,
                        "Exit with status 3 after earning nothing for this long, such as 15m")
            ->type_name("TIME");
        for (const NeedlessFlag& flag : needless_flags()) {
            Arguments names;
            boost::split(names, flag.names, [](char c) { return c == ','; });
            for (const std::string& name : names) {
                CLI::Option* option =
                    flag.takes_value ? command.add_option(name)->expected(0, 1) : command.add_flag(name);
                needless_.emplace_back(option->take_all()->group(""), name, flag.reason);
            }
        }
        return with_controls(command);
    }

    CLI::App& with_controls(CLI::App& command) {
        for (const ControlFlag& flag : control_flags) {
            const std::string name(flag.name);
            const auto keep = [this, name](const std::string& list) { flags_.controls[name] = list; };
            command
                .add_option_function<std::string>(name + std::string(flag.other_names), keep,
                                                  flag.description)
                ->type_name(flag.type);
        }
        for (const std::string part : {"core", "memory"}) {
            const std::string name = fmt::format("--{}clock", part.front());
            const auto refuse = [name, part](const std::string& /*value*/) {
                throw rig_file::Error(fmt::format(
                    "{0} is an offset in some miners and a clock in others: use --{1}-offset or --{1}-clock",
                    name, part));
            };
            command.add_option_function<std::string>(name, refuse)->group("");
        }
        return command;
    }

    void with_tuning_goal(CLI::App& command) {
        const auto add_price = [&](const char* name, std::optional<double>& price, const char* description) {
            return command.add_option(name, price, description)->type_name("MONEY");
        };
        CLI::Option* price = add_price("--power-price", flags_.power_price, "Of a kWh; tune for profit");
        price->needs(
            add_price("--income", flags_.income, "Of 1 MH/s for a day, in the same currency")->needs(price));
        command
            .add_option("--raise-memory", flags_.memory_headroom,
                        "Also overclock the memory, by at most this")
            ->check(CLI::Range(0, 10'000))
            ->type_name("MHZ");
        command.add_flag("--by-power-limit", flags_.by_power_limit,
                         "Search the power limit, not the core's clock");
    }

    void with_check_flags(CLI::App& command) {
        command.add_option("plugin", flags_.plugin_file, "The plugin's file")
            ->type_name("PLUGIN.so")
            ->required();
        add_list(command, "--case", flags_.cases, "PATTERN", "Run only these cases, as in 'cancel.*'");
        add_list(command, "--skip", flags_.skipped_cases, "PATTERN", "Leave these cases out");
        command.add_option("--deadline", flags_.deadline_seconds, "The seconds that each case may take")
            ->capture_default_str()
            ->check(CLI::Range(1, 86'400))
            ->type_name("S");
        command.add_flag("--in-process", flags_.in_process,
                         "Use no child process and no deadline, for a debugger");
    }

    CLI::App app_{"Adit: an open, no-fee GPU miner", "adit"};
    Flags flags_;
    std::vector<std::tuple<const CLI::Option*, std::string, const char*>> needless_;
    Command command_ = nullptr;
};

}  // namespace

int run_command_line(int argc, const char* const* argv) {
    return CommandLine().run({argv + std::min(argc, 1), argv + argc});
}

}  // namespace adit::app
