#include "app/commands.hpp"

#include "app/control_flags.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

namespace adit::app {
namespace {

/// Whether it is a URL, or a login with a password and a host.
bool looks_like_url(std::string_view text) {
    const std::size_t at = text.rfind('@');
    return text.find("://") != std::string_view::npos ||
           (at != std::string_view::npos && text.find(':') < at && !text.starts_with('/'));
}

/// Messages quote the values of other options, so a URL that has strayed there is refused before any can.
void refuse_stray_urls(CLI::App& command) {
    for (CLI::Option* option : command.get_options()) {
        const bool has_key = option->check_lname("device-option");
        const auto check = [has_key](const std::string& value) -> std::string {
            const bool stray = looks_like_url(has_key ? value.substr(0, value.find('=')) : value);
            return stray ? "takes no URL; a pool's URL follows -P in `adit mine`" : "";
        };
        if (!option->check_lname("pool")) {
            // Unlike check(), this puts it before the option's own checks.
            option->transform(CLI::Validator(check, ""));
        }
    }
    for (CLI::App* subcommand : command.get_subcommands({})) {
        refuse_stray_urls(*subcommand);
    }
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "adit " ADIT_VERSION);
        app_.require_subcommand(0, 1);

        CLI::App& mining = with_controls(
            with_pools(with_devices(add(app_, "mine", "Mine for the pools that you name", mine))));
        mining
            .add_option("--api-bind", flags_.api_bind,
                        "Serve the dashboard and the API; a bare port is on loopback")
            ->type_name("[HOST:]PORT");
        mining
            .add_option("--exit-if-unpaid", flags_.exit_if_unpaid,
                        "Exit with status 3 after earning nothing for this long, such as 15m")
            ->type_name("TIME");

        with_block(with_devices(add(app_, "demo", "Mine a few shares for a built-in pool", demo)));

        with_json(with_block(with_controls(
                      with_devices(add(app_, "bench", "Measure and verify each device's hashrate", bench)))))
            .add_option("--seconds", flags_.seconds, "How long to measure")
            ->capture_default_str()
            ->type_name("S");

        with_json(with_devices(
            add(app_, "devices", "List the devices, their plugins and how long the DAG fits", devices)));
        with_json(with_block(with_devices(add(app_, "probe", "Measure what limits each device", probe))));

        with_tuning_goal(with_json(with_block(with_controls(
            with_pools(with_devices(add(app_, "tune", "Find each card's most efficient settings", tune)))))));
        add(add_group("control", "Work with clocks, power limits and fans"), "reset",
            "Put back what a run that was killed has set", control_reset);

        CLI::App& hashing =
            with_json(with_block(with_algorithm(add(app_, "hash", "Compute one hash", hash))));
        hashing.get_option("--algo")->required();
        hashing.get_option("--block")->required();
        hashing.add_option("--header", flags_.header, "The header's hash")->type_name("HEX")->required();
        hashing.add_option("--nonce", flags_.nonce, "The nonce")->type_name("HEX")->required();

        with_plugin_dirs(add(add_group("config", "Work with rig files"), "check",
                             "Check a rig file and print its settings", config_check))
            .add_option("rig", flags_.rig_file, "The rig file")
            ->required();

        with_rig(add(add_group("notify", "Work with notifications"), "test",
                     "Send a test message to each URL in the rig file's `notify`", notify_test));

        CLI::App& plugins = add_group("plugin", "Work with plugins");
        with_json(with_plugin_dirs(with_rig(add(plugins, "list", "List the plugins", plugin_list))));
        with_check_flags(with_json(with_device_options(
            with_rig(add(plugins, "check", "Check that a plugin keeps to the ABI", plugin_check)))));
        refuse_stray_urls(app_);
    }

    int run(int argc, const char* const* argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::Success& help_or_version) {
            return app_.exit(help_or_version);
        } catch (const CLI::ExtrasError&) {
            throw rig_file::Error(describe_unexpected({argv + 1, argv + argc}) + " (see --help)");
        } catch (const CLI::ParseError& mistake) {
            throw rig_file::Error(std::string(mistake.what()) + " (see --help)");
        }
        if (command_ == nullptr) {
            std::cerr << app_.help();
            return exit_usage;
        }
        return command_(flags_);
    }

private:
    using Command = int (*)(const Flags&);

    /// CLI11's own message quotes every argument that it did not expect, and any may be a password. This
    /// names only the first, and only as far as it is the name of an option or a command.
    std::string describe_unexpected(const std::vector<std::string>& arguments) const {
        std::vector<std::string> unexpected = app_.remaining(true);
        std::erase(unexpected, "--");
        const std::string first = unexpected.empty() ? "" : unexpected.front();
        const auto place = std::ranges::find(arguments, first) - arguments.begin() + 1;
        const auto in_name = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_'; };
        const std::string name(first.begin(), std::ranges::find_if_not(first, in_name));
        if (first.starts_with('-')) {
            return fmt::format("the option {} was not expected",
                               name.starts_with("--") ? name : name.substr(0, 2));
        }
        if (place == 1 && name == first) {
            return fmt::format("the command \"{}\" was not expected", name);
        }
        return fmt::format("argument {} was not expected{}", place,
                           looks_like_url(first) ? ": a pool's URL follows -P in `adit mine`" : "");
    }

    CLI::App& add_group(const char* name, const char* description) {
        return *app_.add_subcommand(name, description)->require_subcommand(1);
    }

    CLI::App& add(CLI::App& parent, const char* name, const char* description, Command command) {
        return *parent.add_subcommand(name, description)->callback([this, command] { command_ = command; });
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
        command.add_option("--algo", flags_.algorithm, algorithms::algorithm_names())->type_name("NAME");
        return command;
    }

    CLI::App& with_block(CLI::App& command) {
        command.add_option("--block", flags_.block, "The block height, which sets the dataset's size")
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

    CLI::App& with_devices(CLI::App& command) {
        with_algorithm(with_plugin_dirs(with_rig(command)));
        command.add_option("--backend", flags_.backend, "Use only this plugin")->type_name("NAME");
        return with_device_options(command);
    }

    CLI::App& with_pools(CLI::App& command) {
        add_list(command, "-P,--pool", flags_.pool_urls, "URL",
                 "scheme://user[.worker][:password]@host:port; repeat it for failover");
        return command;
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
    Command command_ = nullptr;
};

}  // namespace

int run_command_line(int argc, const char* const* argv) {
    return CommandLine().run(argc, argv);
}

}  // namespace adit::app
