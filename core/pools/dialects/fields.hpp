// The fields of jobs and shares. Each reader throws BadMessage for a value that cannot be mined.
#pragma once

#include "algorithms/algorithm.hpp"
#include "pools/dialects/events.hpp"
#include "pools/dialects/message.hpp"

#include <vector>

namespace adit::pools {

/// Reads a token that goes back to the pool, such as a job's id. `what` names it in the error.
std::string read_token(const json::value& value, const std::string& what);

Hash256 read_header(const json::value& value);

/// Reads a whole block header of exactly so many bytes.
std::vector<std::uint8_t> read_long_header(const json::value& value, std::size_t bytes);

bool is_seed(const json::value& value, algorithms::Algorithm algorithm);

algorithms::Epoch read_epoch_of_seed(const json::value& value, algorithms::Algorithm algorithm);

/// Returns work in which only the height and that height's epoch are set.
algorithms::Work read_height(const json::value& value, algorithms::Algorithm algorithm);

/// Returns the target, unless no share can meet it or nearly every hash does.
Hash256 checked_target(const Hash256& target);

/// Reads a target in hex, whose leading zeros may be left out.
Hash256 read_target(const json::value& value);

/// Reads a target that is a string of decimal digits.
Hash256 read_decimal_target(const json::value& value);

double read_difficulty(const json::value& value);

/// Turns a difficulty into a target. A difficulty of 1 is about 2^32 hashes.
Hash256 read_target_of_difficulty(const json::value& value);

/// Returns the target of a pool that has set none.
Hash256 default_target();

/// Reads a block's target in Bitcoin's eight hex digits. Returns nothing if it is absent, zero or malformed.
std::optional<Hash256> parse_compact_target(const json::value& value);

/// Reads an extranonce, which empty text clears. Returns nothing if the value is unusable.
std::optional<algorithms::Extranonce> parse_extranonce(const json::value& value);

/// Reads a JSON number or a hex string.
std::optional<std::uint64_t> parse_quantity(const json::value& value);

/// Only a flag that is plainly set counts, since a clean job discards shares.
bool read_flag(const json::value& value);

/// Reads eth_getWork's [header, seed, target, optional height], which starts at `first` in the array.
Job read_getwork_job(const json::value& array, std::size_t first, algorithms::Algorithm algorithm);

/// The dialects write the port in different bases, so the caller parses it. It is empty if that failed.
Redirect read_redirect(const json::value& host, std::optional<std::uint64_t> port);

/// Returns the nonce, the header and the mix hash, each with 0x.
json::array full_solution(const Share& share);

/// Returns the digits of the nonce after its job's extranonce.
std::string nonce_suffix(const Share& share);

}  // namespace adit::pools
