#include "app/pool_flags.hpp"

#include "base/text.hpp"
#include "rig_file/rig_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace adit::app {
namespace {

using Kind = PoolFlag::Kind;
using pools::PoolUrl;
using Places = std::vector<std::size_t>;

constexpr std::size_t longest_value = 2048;

struct Login {
    std::optional<std::string> user;
    std::optional<std::string> worker;
    std::optional<std::string> password;
};

std::string_view name_of(Kind kind) {
    switch (kind) {
        case Kind::url:
            return "-o";
        case Kind::user:
            return "-u";
        case Kind::worker:
            return "-w";
        case Kind::password:
            return "-p";
        case Kind::tls:
            break;
    }
    return "--tls";
}

Places places_of(const std::vector<PoolFlag>& flags, Kind kind) {
    Places places;
    for (std::size_t at = 0; at < flags.size(); ++at) {
        if (flags[at].kind == kind) {
            places.push_back(at);
        }
    }
    return places;
}

/// Deals the values of one kind to the flags at these places. Equal numbers pair up in their order.
/// Otherwise a value goes to the flag before it, or to the first.
std::vector<std::optional<std::string>> dealt(const std::vector<PoolFlag>& flags, Kind kind,
                                              const Places& owners) {
    const Places given = places_of(flags, kind);
    std::vector<std::optional<std::string>> values(std::max<std::size_t>(owners.size(), 1));
    for (std::size_t n = 0; n < given.size(); ++n) {
        const auto before =
            static_cast<std::size_t>(std::ranges::lower_bound(owners, given[n]) - owners.begin());
        auto& value = values[given.size() == owners.size() ? n : std::max<std::size_t>(before, 1) - 1];
        if (value) {
            throw rig_file::Error(fmt::format(
                "{} is given twice for one pool: write each -o, and then its -u, -w and -p", name_of(kind)));
        }
        value = flags[given[n]].value;
    }
    return values;
}

/// Returns a login for each -o. A password goes only where its user goes, since it may be a real secret.
std::vector<Login> logins_of(const std::vector<PoolFlag>& flags) {
    const Places urls = places_of(flags, Kind::url);
    const Places users = places_of(flags, Kind::user);
    const Places& owners = users.empty() ? urls : users;
    const auto names = dealt(flags, Kind::user, urls);
    const auto passwords = dealt(flags, Kind::password, owners);
    auto workers = dealt(flags, Kind::worker, owners);
    if (const Places lone = places_of(flags, Kind::worker); lone.size() == 1) {
        std::ranges::fill(workers, flags[lone.front()].value);
    }
    std::vector<Login> logins;
    // A pool without a -u takes the login of the pool before it, or else the first that is given.
    std::size_t users_seen = 0;
    for (const auto& name : names) {
        users_seen += name ? 1 : 0;
        const std::size_t n = users.empty() ? logins.size() : std::max<std::size_t>(users_seen, 1) - 1;
        logins.push_back(
            {users.empty() ? std::nullopt : std::optional(flags[users[n]].value), workers[n], passwords[n]});
    }
    return logins;
}

void set_login(PoolUrl& url, const Login& login) {
    if (login.user) {
        url.user = *login.user;
        url.worker.clear();
    }
    // Start scripts often name the worker in both ways.
    if (login.worker && !url.user.ends_with("." + *login.worker)) {
        url.worker = *login.worker;
    }
    url.password = login.password.value_or(url.password);
}

bool asks_for_tls(const std::optional<std::string>& value) {
    const std::string word = lower_case(value.value_or("off"));
    if (word == "off" || word == "0" || word == "false") {
        return false;
    }
    if (word.empty() || word == "on" || word == "1" || word == "true") {
        return true;
    }
    throw rig_file::Error("--tls takes on, off or no value");
}

PoolUrl url_of(const std::string& text, Login login, bool has_own_user, bool tls) {
    PoolUrl url = pools::parse_pool_url(text);
    if (!url.user.empty()) {
        if (has_own_user && login.user != url.user && login.user != pools::user_and_worker(url)) {
            throw pools::UrlError("its URL and -u give different logins: keep only one of the two");
        }
        // The URL's login stands, and takes nothing from that of another pool.
        login.password = login.user && !has_own_user ? std::nullopt : login.password;
        login.user.reset();
    }
    set_login(url, login);
    if (tls) {
        pools::turn_on_tls(url);
    }
    if (const auto mistake = rig_file::login_mistake(url)) {
        throw pools::UrlError(*mistake);
    }
    return url;
}

std::vector<pools::PoolSettings> with_login(const std::vector<PoolFlag>& flags,
                                            std::vector<pools::PoolSettings> of_rig_file) {
    if (of_rig_file.empty() && has_pool_flag(flags, Kind::password)) {
        throw rig_file::Error("no pool: name one with -o or --pool; -p is the password, unlike lolMiner's");
    }
    const Login login = logins_of(flags).front();
    const bool tls = asks_for_tls(dealt(flags, Kind::tls, {}).front());
    for (pools::PoolSettings& pool : of_rig_file) {
        set_login(pool.url, login);
        if (tls) {
            pools::turn_on_tls(pool.url);
        }
        if (const auto mistake = login.user ? rig_file::login_mistake(pool.url) : std::nullopt) {
            throw rig_file::Error("-u: " + *mistake);
        }
    }
    return of_rig_file;
}

}  // namespace

bool has_pool_flag(const std::vector<PoolFlag>& flags, Kind kind) {
    return std::ranges::count(flags, kind, &PoolFlag::kind) > 0;
}

std::vector<pools::PoolSettings> pools_of(const std::vector<PoolFlag>& flags,
                                          std::vector<pools::PoolSettings> of_rig_file) {
    for (const PoolFlag& flag : flags) {
        if (flag.kind != Kind::url &&
            (flag.value.size() > longest_value || std::ranges::any_of(flag.value, is_control))) {
            throw rig_file::Error(
                fmt::format("{} takes at most {} bytes, and no line break or control character",
                            name_of(flag.kind), longest_value));
        }
    }
    const Places urls = places_of(flags, Kind::url);
    if (urls.empty()) {
        return with_login(flags, std::move(of_rig_file));
    }
    const std::vector<Login> logins = logins_of(flags);
    const auto own_users = dealt(flags, Kind::user, urls);
    const auto tls = dealt(flags, Kind::tls, urls);
    std::vector<pools::PoolSettings> found;
    for (std::size_t n = 0; n < urls.size(); ++n) {
        try {
            found.push_back({.url = url_of(flags[urls[n]].value, logins[n], own_users[n].has_value(),
                                           asks_for_tls(tls[n]))});
        } catch (const pools::UrlError& mistake) {
            throw rig_file::Error(fmt::format("pool {}: {}", n + 1, mistake.what()));
        }
    }
    return found;
}

}  // namespace adit::app
