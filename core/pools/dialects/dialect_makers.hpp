// Makes each dialect without showing its class.
#pragma once

#include "pools/dialects/dialect.hpp"

namespace adit::pools {

std::unique_ptr<Dialect> make_getwork(DialectSettings settings);
std::unique_ptr<Dialect> make_classic(DialectSettings settings);
std::unique_ptr<Dialect> make_eth_proxy(DialectSettings settings);
std::unique_ptr<Dialect> make_ethereum_stratum_1(DialectSettings settings);
std::unique_ptr<Dialect> make_ethereum_stratum_2(DialectSettings settings);
std::unique_ptr<Dialect> make_kawpow(DialectSettings settings);

}  // namespace adit::pools
