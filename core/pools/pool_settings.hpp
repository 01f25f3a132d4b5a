#pragma once

#include "base/hash.hpp"
#include "net/channel.hpp"
#include "pools/url.hpp"

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace adit::pools {

struct PoolTimeouts {
    std::chrono::milliseconds connect{10'000};
    std::chrono::milliseconds response{10'000};
    std::optional<std::chrono::milliseconds> no_work{};

    /// Returns how long a pool may go without a new job. Three minutes would pass by chance in every fourth
    /// or fifth block of a slow chain.
    std::chrono::milliseconds no_work_limit(std::chrono::milliseconds block_time) const {
        using namespace std::chrono_literals;
        return no_work.value_or(block_time > 1min ? 8 * block_time : std::chrono::milliseconds{3min});
    }

    bool operator==(const PoolTimeouts&) const = default;
};

struct PoolSettings {
    PoolUrl url;
    std::string ca_file;                 ///< It is trusted in place of the system's store.
    std::optional<Hash256> fingerprint;  ///< The SHA-256 of the one certificate to trust.
    std::optional<net::Socks5Proxy> proxy;
    std::vector<std::string> redirect_hosts;  ///< Other hosts that the pool may send us to.
    PoolTimeouts timeouts;
    std::chrono::milliseconds poll_interval{500};       ///< How often getwork asks for work.
    std::chrono::milliseconds retry_delay{1'000};       ///< The first wait after a failure.
    std::chrono::milliseconds return_interval{60'000};  ///< Between tries while a later pool is in use.
    bool report_hashrate = true;
    std::filesystem::path memory_folder;  ///< Where to keep what is learnt about the pool, unless empty.

    bool operator==(const PoolSettings&) const = default;
};

}  // namespace adit::pools
