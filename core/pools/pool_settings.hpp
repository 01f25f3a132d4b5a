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
    std::chrono::milliseconds no_work{180'000};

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
