#include "pools/dialects/dialect.hpp"

#include "pools/dialects/dialect_makers.hpp"

#include <algorithm>
#include <array>

namespace adit::pools {
namespace {

struct Entry {
    DialectKind kind;
    std::string_view name;
    std::unique_ptr<Dialect> (*make)(DialectSettings);
};

constexpr std::array entries{
    Entry{DialectKind::getwork, "getwork", make_getwork},
    Entry{DialectKind::classic, "classic stratum", make_classic},
    Entry{DialectKind::eth_proxy, "eth-proxy", make_eth_proxy},
    Entry{DialectKind::ethereum_stratum_1, "EthereumStratum/1.0.0", make_ethereum_stratum_1},
    Entry{DialectKind::ethereum_stratum_2, "EthereumStratum/2.0.0", make_ethereum_stratum_2},
    Entry{DialectKind::kawpow, "KawPow stratum", make_kawpow},
};

const Entry& entry_of(DialectKind kind) {
    return *std::ranges::find(entries, kind, &Entry::kind);
}

}  // namespace

std::unique_ptr<Dialect> make_dialect(DialectKind kind, DialectSettings settings) {
    return entry_of(kind).make(std::move(settings));
}

std::vector<DialectKind> dialects_of(Protocol protocol, algorithms::Algorithm algorithm) {
    using enum DialectKind;
    if (algorithm == algorithms::Algorithm("kawpow") && protocol != Protocol::getwork) {
        return protocol == Protocol::eth_proxy ? std::vector{eth_proxy, kawpow} : std::vector{kawpow};
    }
    // open-etc-pool and its forks ban an address for unknown methods, and all of them know eth-proxy.
    switch (protocol) {
        case Protocol::detect:
            return {eth_proxy, ethereum_stratum_1, ethereum_stratum_2, classic};
        case Protocol::classic_first:
            return {eth_proxy, classic, ethereum_stratum_1, ethereum_stratum_2};
        case Protocol::eth_proxy:
            return {eth_proxy};
        case Protocol::ethereum_stratum_1:
            return {ethereum_stratum_1};
        case Protocol::ethereum_stratum_2:
            return {ethereum_stratum_2};
        case Protocol::getwork:
            break;
    }
    return {getwork};
}

std::string_view name_of(DialectKind kind) {
    return entry_of(kind).name;
}

}  // namespace adit::pools
