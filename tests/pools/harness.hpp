// Runs `adit mine` on one CPU thread against scripted pools.
#pragma once

#include "support/process.hpp"
#include "support/scripted_pool.hpp"

#include <gtest/gtest.h>

#include <array>
#include <deque>

namespace adit::test {

inline constexpr std::array all_dialects{Dialect::getwork, Dialect::classic, Dialect::eth_proxy,
                                         Dialect::ethereum_stratum_1, Dialect::ethereum_stratum_2};

/// Names the dialect in a form that a test's name can hold.
std::string name_of(Dialect dialect);

/// Makes a certificate for loopback, from the authority that the miner finds in its file ca.pem.
Certificate trusted_certificate(const std::string& names = loopback_names, int days = 2);

/// These give the pool's URL with another scheme, or with a name in place of its address.
std::string with_scheme(const std::string& scheme, const std::string& url);
std::string with_host(const std::string& host, const std::string& url);

/// Keys for a pool in the rig file. Unless they say otherwise, the miner retries almost at once and no
/// timeout comes into play.
using PoolKeys = std::map<std::string, std::string>;

/// This is for tests that wait for a timeout. On a busy machine one may also pass by chance, which they allow
/// for.
inline const PoolKeys::value_type impatient{"timeouts", "{connect: 1s, response: 1s}"};

inline const PoolKeys::value_type trusting{"ca_file", "ca.pem"};

/// Writes an item of the rig file's list of pools.
std::string pool_entry(const std::string& url, PoolKeys keys = {});

/// Makes the command to mine, with debug logging and frequent status lines.
Command mine_command(const std::string& pool_entries);

/// Makes the same command for an imaginary card. The CPU plugin is neither idle nor of steady size while its
/// dataset fills.
Command mine_on_fixture_command(const std::string& pool_entries);

/// Causes the fault, and returns whether the miner logs in anew and goes on mining.
[[nodiscard]] bool recovers_from(ScriptedPool& pool, const std::function<void()>& fault);

/// Has the miner work on each of its pools in turn, with all others down, since a start costs seconds.
/// No pool may see an invalid or duplicate share.
void visit_each(std::deque<ScriptedPool>& pools, const Command& command,
                const std::function<void(std::size_t place, const Process& miner)>& visit = {});

/// Stops the miner as Ctrl-C does.
void expect_clean_stop(const Process& miner);

void expect_no_invalid_or_duplicate_share(const ScriptedPool& pool);

}  // namespace adit::test
