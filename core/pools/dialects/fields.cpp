#include "pools/dialects/fields.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "pools/url.hpp"

#include <algorithm>
#include <cmath>

namespace adit::pools {
namespace {

constexpr std::size_t max_token_bytes = 256;
constexpr std::size_t max_extranonce_digits = 14;
constexpr std::size_t target_digits = 64;
constexpr std::uint32_t bits_per_digit = 4;
constexpr int min_hashes_per_share = 16;

std::optional<double> real_of(const json::value& value) {
    return value.is_number() ? value.to_number<double>() : parse_number<double>(text_of(value));
}

}  // namespace

std::string read_token(const json::value& value, const std::string& what) {
    auto token = value.is_int64() ? std::to_string(value.get_int64()) : std::string{text_of(value)};
    if (token.empty() || token.size() > max_token_bytes) {
        throw BadMessage{"its " + what + " is not text of 1 to " + std::to_string(max_token_bytes) +
                         " bytes"};
    }
    return token;
}

Hash256 read_header(const json::value& value) {
    const auto header = parse_hash(text_of(value));
    if (!header) {
        throw BadMessage{"its header is not 64 hex digits"};
    }
    return *header;
}

std::vector<std::uint8_t> read_long_header(const json::value& value, std::size_t bytes) {
    const auto digits = without_hex_prefix(text_of(value));
    std::vector<std::uint8_t> header;
    for (std::size_t at = 0; digits.size() == 2 * bytes && at < digits.size(); at += 2) {
        if (const auto byte = parse_number<std::uint8_t>(digits.substr(at, 2), 16)) {
            header.push_back(*byte);
        }
    }
    if (header.size() != bytes) {
        throw BadMessage{"its header is not " + std::to_string(2 * bytes) + " hex digits"};
    }
    return header;
}

bool is_seed(const json::value& value, algorithms::Algorithm algorithm) {
    const auto seed = parse_hash(text_of(value));
    return seed && algorithms::epoch_of_seed(algorithm.epochs(), *seed);
}

algorithms::Epoch read_epoch_of_seed(const json::value& value, algorithms::Algorithm algorithm) {
    const auto seed = parse_hash(text_of(value));
    if (!seed) {
        throw BadMessage{"its seed is not 64 hex digits"};
    }
    const auto epoch = algorithms::epoch_of_seed(algorithm.epochs(), *seed);
    if (!epoch) {
        throw BadMessage{"its seed belongs to no " + std::string{algorithm.name()} + " epoch up to " +
                         std::to_string(algorithms::max_epoch) + ": check --algo"};
    }
    return *epoch;
}

algorithms::Work read_height(const json::value& value, algorithms::Algorithm algorithm) {
    const auto height = parse_quantity(value);
    const auto epoch = height ? algorithms::epoch_of_block(algorithm.epochs(), *height) : std::nullopt;
    if (!epoch) {
        throw BadMessage{"it has no height at which " + std::string{algorithm.name()} +
                         " can be mined: check --algo"};
    }
    return {.epoch = *epoch, .height = *height};
}

Hash256 checked_target(const Hash256& target) {
    // Rounding in a difficulty must not refuse the limit itself.
    constexpr double tolerance = 0.999;
    if (target == Hash256{}) {
        throw BadMessage{"its target is zero, which no share can meet"};
    }
    if (algorithms::hashes_per_share(target) < min_hashes_per_share * tolerance) {
        throw BadMessage{"its target is too easy: under " + std::to_string(min_hashes_per_share) +
                         " hashes a share"};
    }
    return target;
}

Hash256 read_target(const json::value& value) {
    const auto digits = without_hex_prefix(text_of(value));
    const auto padding = target_digits - std::min(digits.size(), target_digits);
    const auto target = parse_hash("0x" + std::string(padding, '0') + std::string{digits});
    if (digits.empty() || !target) {
        throw BadMessage{"its target is not 1 to 64 hex digits"};
    }
    return checked_target(*target);
}

Hash256 read_decimal_target(const json::value& value) {
    const auto digits = text_of(value);
    Hash256 target{};
    bool is_number = !digits.empty() && std::ranges::all_of(digits, is_digit);
    for (std::size_t at = 0; is_number && at < digits.size(); ++at) {
        auto carry = static_cast<unsigned>(digits[at] - '0');
        for (auto byte = target.rbegin(); byte != target.rend(); ++byte, carry >>= 8U) {
            carry += *byte * 10U;
            *byte = static_cast<std::uint8_t>(carry);
        }
        is_number = carry == 0;
    }
    if (!is_number) {
        throw BadMessage{"its target is not a number of up to 256 bits in decimal digits"};
    }
    return checked_target(target);
}

double read_difficulty(const json::value& value) {
    const auto difficulty = real_of(value);
    if (!difficulty || !std::isfinite(*difficulty) || *difficulty <= 0) {
        throw BadMessage{"its difficulty is not a positive number"};
    }
    return *difficulty;
}

Hash256 read_target_of_difficulty(const json::value& value) {
    return checked_target(algorithms::target_for_stratum_difficulty(read_difficulty(value)));
}

Hash256 default_target() {
    return algorithms::target_for_stratum_difficulty(1);
}

std::optional<Hash256> parse_compact_target(const json::value& value) {
    // The first byte is the target's length, and the other three are its leading bytes.
    constexpr std::size_t leading_bytes = 3;
    const auto digits = without_hex_prefix(text_of(value));
    const auto bits = digits.size() == 8 ? parse_hex_number(digits).value_or(0) : 0;
    const auto length = bits >> 24U;
    Hash256 target{};
    if (length < leading_bytes || length > target.size() || (bits & 0xffffffU) == 0) {
        return std::nullopt;
    }
    for (std::size_t i = 0; i < leading_bytes; ++i) {
        target[target.size() - length + i] = static_cast<std::uint8_t>(bits >> (16 - 8 * i));
    }
    return target;
}

std::optional<algorithms::Extranonce> parse_extranonce(const json::value& value) {
    const auto digits = without_hex_prefix(text_of(value));
    if (value.is_string() && digits.empty()) {
        return algorithms::Extranonce{};
    }
    const auto number = parse_number<std::uint64_t>(digits, 16);
    if (!number || digits.size() > max_extranonce_digits) {
        return std::nullopt;
    }
    const auto bits = static_cast<std::uint32_t>(digits.size()) * bits_per_digit;
    return algorithms::Extranonce{.value = *number << (64 - bits), .bits = bits};
}

std::optional<std::uint64_t> parse_quantity(const json::value& value) {
    if (value.is_int64() && value.get_int64() >= 0) {
        return value.get_int64();
    }
    return parse_hex_number(text_of(value));
}

bool read_flag(const json::value& value) {
    return value.is_bool() ? value.get_bool() : integer_of(value) == 1 || text_of(value) == "true";
}

Job read_getwork_job(const json::value& array, std::size_t first, algorithms::Algorithm algorithm) {
    const auto& height = element(array, first + 3);
    auto work = algorithm.hash_function().depends_on_height()
                    ? read_height(height, algorithm)
                    : algorithms::Work{.epoch = read_epoch_of_seed(element(array, first + 1), algorithm),
                                       .height = parse_quantity(height).value_or(0)};
    work.header = read_header(element(array, first));
    work.target = read_target(element(array, first + 2));
    // Nodes and pools keep several headers, so only they can tell when a share is stale.
    return {.id = to_hex(work.header), .work = work, .clean = false};
}

Redirect read_redirect(const json::value& host, std::optional<std::uint64_t> port) {
    const auto name = text_of(host).empty() ? std::string{} : parse_host(text_of(host));
    if (!name || !port || *port > UINT16_MAX) {
        throw BadMessage{"it redirects to something that is not a host and port"};
    }
    return {.host = *name, .port = static_cast<std::uint16_t>(*port)};
}

json::array full_solution(const Share& share) {
    return {"0x" + nonce_to_hex(share.nonce), "0x" + to_hex(share.job->work.header),
            "0x" + to_hex(share.mix_hash)};
}

std::string nonce_suffix(const Share& share) {
    return nonce_to_hex(share.nonce).substr(share.job->work.extranonce.bits / bits_per_digit);
}

}  // namespace adit::pools
