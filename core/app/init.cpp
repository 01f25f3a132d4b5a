// `adit init` asks for what the flags leave out, and writes a first rig file.
#include "app/commands.hpp"
#include "app/dag_fit.hpp"
#include "app/hardware.hpp"
#include "app/json.hpp"
#include "app/login_trial.hpp"
#include "app/pool_flags.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "rig_file/algorithm_names.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <iostream>

namespace adit::app {
namespace {

using Kind = PoolFlag::Kind;

constexpr std::string_view optional_settings = R"(
# Each setting below is optional. Remove the # in front of those that you want.

# The dashboard, at http://127.0.0.1:4067. With 0.0.0.0:4067 the whole network can read it.
#api:
#  bind: 4067

# A card pauses at this core temperature, and resumes 15 degrees below it.
#thermal:
#  pause_at: 85

#log:
#  file: adit.log

# Settings for some of the cards. `adit devices` shows what each allows, and `adit tune` finds the best.
#devices:
#  - match: {name: "*RTX 3060*"}
#    control: {power_limit: 120W, fan: {core_target: 65}}
#  - match: {pci: "03:00.0"}
#    enabled: false
)";

std::optional<std::string> read_answer(std::string_view question) {
    fmt::print("{} ", question);
    std::fflush(stdout);
    std::string line;
    return std::getline(std::cin, line) ? std::optional(std::string(trimmed(line))) : std::nullopt;
}

/// Asks until `take` no longer throws a mistake.
void ask(std::string_view question, const std::function<void(const std::string&)>& take) {
    while (const auto answer = read_answer(question)) {
        try {
            if (!answer->empty()) {
                take(*answer);
                return;
            }
        } catch (const rig_file::Error& mistake) {
            fmt::print("  {}\n", printable(mistake.what()));
        } catch (const pools::UrlError& mistake) {
            fmt::print("  {}\n", mistake.what());
        }
    }
    fmt::print("\n");
    throw rig_file::Error("there is no answer, so nothing was written; with -a, -o and -u nothing is asked");
}

void ask_for_coin(Flags& flags) {
    std::vector<TableRow> rows;
    for (const rig_file::Coin& coin : rig_file::coins()) {
        rows.push_back({fmt::format("  {}", coin.chain->coin), std::string(coin.chain->name),
                        std::string(coin.algorithm.name())});
    }
    fmt::print("Adit mines these coins, and others that use the same algorithms:\n{}", table_text(rows));
    ask("Which coin or algorithm?", [&](const std::string& answer) {
        if (!rig_file::find_algorithm(answer)) {
            throw rig_file::Error(rig_file::algorithm_mistake(answer));
        }
        flags.algorithm = answer;
    });
}

void show_cards(Flags flags) {
    flags.pools.clear();
    const auto coin = coin_of(flags);
    const Hardware hardware = find_hardware(load_settings(flags), flags);
    std::vector<TableRow> rows;
    for (const devices::Card& card : hardware.cards) {
        if (card.unserved) {
            rows.push_back({"  " + card.label, card.device.name, "cannot mine: " + joined(card.passed_over)});
        } else if (card.mines()) {
            const std::size_t before = rows.size();
            for (const DagFit& fit : dag_fits(card, hardware.plugins)) {
                if (!coin || coin->chain->coin == fit.coin) {
                    rows.push_back({"  " + card.label, card.device.name,
                                    fmt::format("the {} DAG {}", fit.coin, fit.text())});
                }
            }
            if (rows.size() == before) {
                rows.push_back(
                    {"  " + card.label, card.device.name, "Adit cannot tell whether the DAG fits"});
            }
        }
    }
    fmt::print("\n{}\n", rows.empty() ? "There is no GPU that can mine here: `adit doctor` says why.\n"
                                      : "Your cards:\n" + table_text(rows));
}

bool lacks_wallet(const std::vector<PoolFlag>& flags) {
    return !has_pool_flag(flags, Kind::user) && std::ranges::any_of(flags, [](const PoolFlag& flag) {
        const auto url =
            flag.kind == Kind::url ? std::optional(pools::parse_pool_url(flag.value)) : std::nullopt;
        return url && url->user.empty() && url->protocol != pools::Protocol::getwork;
    });
}

std::vector<pools::PoolSettings> ask_for_pools(std::vector<PoolFlag> given) {
    if (!has_pool_flag(given, Kind::url)) {
        ask("The pool's address, such as stratum+tcp://pool.example:4444?", [&](const std::string& answer) {
            pools::parse_pool_url(answer);
            given.insert(given.begin(), {Kind::url, answer});
        });
    }
    if (lacks_wallet(given)) {
        ask("Your wallet address or pool account?", [&](const std::string& answer) {
            std::vector<PoolFlag> tried = given;
            tried.push_back({Kind::user, answer});
            pools_of(tried);
            given = std::move(tried);
        });
    }
    return pools_of(given);
}

/// Returns whether the owner wants to keep these pools.
bool try_logins(algorithms::Algorithm algorithm, const std::vector<pools::PoolSettings>& list) {
    bool all_work = true;
    for (const pools::PoolSettings& pool : list) {
        fmt::print("Trying {} ...\n", pools::display_name(pool.url));
        std::fflush(stdout);
        const auto failure = try_login(algorithm, pool);
        fmt::print("  {}\n", failure ? "That failed: " + printable(*failure)
                                     : "The pool took the login and sent a job.");
        all_work = all_work && !failure;
    }
    return all_work ||
           !lower_case(read_answer("Enter another pool and wallet? [y/N]").value_or("")).starts_with('y');
}

/// JSON's strings are YAML's too.
std::string yaml_text(const std::string& text) {
    return boost::replace_all_copy(json::serialize(json::string(text)), "${", "$${");
}

std::string pool_text(const pools::PoolUrl& url) {
    std::string text = fmt::format("  - url: {}\n", yaml_text(pools::without_login(url)));
    if (!url.user.empty()) {
        text += fmt::format("    user: {}  # who is paid\n", yaml_text(url.user));
    }
    if (!url.worker.empty()) {
        text += fmt::format("    worker: {}\n", yaml_text(url.worker));
    } else if (!url.user.empty() && url.user.find('.') == std::string::npos) {
        text += "    #worker: ${HOSTNAME}  # this rig's name at the pool\n";
    }
    return url.password.empty() ? text : text + fmt::format("    password: {}\n", yaml_text(url.password));
}

std::string rig_text(algorithms::Algorithm algorithm, const std::vector<pools::PoolSettings>& list) {
    std::string text = fmt::format(
        "# A rig file for Adit. After a change, `adit config check` finds any mistake in it.\n\n"
        "algorithm: {}  # `adit algorithms` lists its coins\n\n"
        "# Adit mines for the first pool that works. Add another below it as a backup.\npools:\n",
        algorithm.name());
    for (const pools::PoolSettings& pool : list) {
        text += pool_text(pool.url);
    }
    return text + std::string(optional_settings);
}

/// Pools take x where they need no password. A node's path may be its access key.
bool holds_secret(const pools::PoolSettings& pool) {
    return (!pool.url.password.empty() && pool.url.password != "x") ||
           (pool.url.protocol == pools::Protocol::getwork && !pool.url.path.empty());
}

}  // namespace

int init(const Flags& flags) {
    const std::string& file = flags.new_rig_file;
    std::error_code absent;
    if (std::filesystem::exists(std::filesystem::symlink_status(file, absent))) {
        throw rig_file::Error(
            fmt::format("{} exists, and `adit init` never overwrites a file: name another", file));
    }
    Flags answers = flags;
    std::vector<pools::PoolSettings> list;
    bool has_pools = false;
    try {
        has_pools = has_pool_flag(flags.pools, Kind::url) && !lacks_wallet(flags.pools);
    } catch (const pools::UrlError& mistake) {
        throw rig_file::Error(mistake.what());
    }
    if (has_pools && algorithm_of(flags)) {
        list = pools_of(flags.pools);
    } else {
        if (!algorithm_of(flags)) {
            ask_for_coin(answers);
        }
        show_cards(answers);
        list = ask_for_pools(flags.pools);
        while (!try_logins(*algorithm_of(answers), list)) {
            list = ask_for_pools({});
        }
    }
    rig_file::check_schemes(algorithm_of(answers), list);
    const bool is_private = std::ranges::any_of(list, holds_secret);
    os::create_file(file, rig_text(*algorithm_of(answers), list), is_private);
    fmt::print("Wrote {0}{1}. To mine:\n  adit mine -c {0}\n", printable(file),
               is_private ? ", which only you can read, since it holds a secret" : "");
    return exit_success;
}

}  // namespace adit::app
