// Finds the wallets that can pay nobody. Account names and other coins' addresses are left to the pool.
#pragma once

#include "pools/url.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace adit::pools {

/// Returns the wallet or account at the start of a login, without a worker, e-mail address or referral code
/// after it.
std::string_view account_of(std::string_view login);

/// Whether it is plainly meant as a 0x address or a Ravencoin address, mistyped or not.
bool looks_like_address(std::string_view account);

/// Whether it is what an example has in place of a wallet, such as WALLET or <your address>.
bool is_placeholder(std::string_view account);

/// Says why mining with this login would pay nobody, and the remedy. The text does not quote the login, since
/// a slip may have put a password there. An empty login is no mistake here, because some pools take one.
std::optional<std::string> wallet_mistake(const PoolUrl& url);

/// Says who is paid, for the log. The text holds no password and no access key.
std::string describe_login(const PoolUrl& url);

}  // namespace adit::pools
