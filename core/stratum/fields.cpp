#include "stratum/fields.hpp"

#include "pow/hex.hpp"
#include "pow/target.hpp"
#include "stratum/text.hpp"
#include "stratum/url.hpp"

#include <cmath>

namespace adit::stratum {
namespace {

constexpr std::size_t max_token_bytes = 256;
constexpr std::size_t max_extranonce_digits = 14;
constexpr std::size_t target_digits = 64;
constexpr std::uint32_t bits_per_digit = 4;
constexpr int min_hashes_per_share = 16;

pow::Hash256 checked_target(const pow::Hash256& target) {
    // Rounding in a difficulty must not refuse the limit itself.
    constexpr double tolerance = 0.999;
    if (target == pow::Hash256{}) {
        throw BadMessage{"its target is zero, which no share can meet"};
    }
    if (pow::hashes_per_share(target) < min_hashes_per_share * tolerance) {
        throw BadMessage{"its target is too easy: under " + std::to_string(min_hashes_per_share) +
                         " hashes a share"};
    }
    return target;
}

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

pow::Hash256 read_header(const json::value& value) {
    const auto header = pow::parse_hash(text_of(value));
    if (!header) {
        throw BadMessage{"its header is not 64 hex digits"};
    }
    return *header;
}

bool is_seed(const json::value& value, pow::Algorithm algorithm) {
    const auto seed = pow::parse_hash(text_of(value));
    return seed && pow::epoch_of_seed(algorithm, *seed);
}

pow::Epoch read_epoch_of_seed(const json::value& value, pow::Algorithm algorithm) {
    const auto seed = pow::parse_hash(text_of(value));
    if (!seed) {
        throw BadMessage{"its seed is not 64 hex digits"};
    }
    const auto epoch = pow::epoch_of_seed(algorithm, *seed);
    if (!epoch) {
        throw BadMessage{"its seed belongs to no " + std::string{pow::name_of(algorithm)} + " epoch up to " +
                         std::to_string(pow::max_epoch) + ": check --algo"};
    }
    return *epoch;
}

pow::Work read_height(const json::value& value, pow::Algorithm algorithm) {
    const auto height = parse_quantity(value);
    const auto epoch = height ? pow::epoch_of_block(algorithm, *height) : std::nullopt;
    if (!epoch) {
        throw BadMessage{"it has no height up to epoch " + std::to_string(pow::max_epoch) + ", which " +
                         std::string{pow::name_of(algorithm)} + " needs: check --algo"};
    }
    return {.epoch = *epoch, .height = *height};
}

pow::Hash256 read_target(const json::value& value) {
    const auto digits = pow::without_hex_prefix(text_of(value));
    const auto padding = target_digits - std::min(digits.size(), target_digits);
    const auto target = pow::parse_hash("0x" + std::string(padding, '0') + std::string{digits});
    if (digits.empty() || !target) {
        throw BadMessage{"its target is not 1 to 64 hex digits"};
    }
    return checked_target(*target);
}

pow::Hash256 read_target_of_difficulty(const json::value& value) {
    const auto difficulty = real_of(value);
    if (!difficulty || !std::isfinite(*difficulty) || *difficulty <= 0) {
        throw BadMessage{"its difficulty is not a positive number"};
    }
    return checked_target(pow::target_for_stratum_difficulty(*difficulty));
}

pow::Hash256 default_target() {
    return pow::target_for_stratum_difficulty(1);
}

std::optional<pow::Extranonce> parse_extranonce(const json::value& value) {
    const auto digits = pow::without_hex_prefix(text_of(value));
    if (value.is_string() && digits.empty()) {
        return pow::Extranonce{};
    }
    const auto number = parse_number<std::uint64_t>(digits, 16);
    if (!number || digits.size() > max_extranonce_digits) {
        return std::nullopt;
    }
    const auto bits = static_cast<std::uint32_t>(digits.size()) * bits_per_digit;
    return pow::Extranonce{.value = *number << (64 - bits), .bits = bits};
}

std::optional<std::uint64_t> parse_quantity(const json::value& value) {
    if (value.is_int64() && value.get_int64() >= 0) {
        return value.get_int64();
    }
    return pow::parse_hex_number(text_of(value));
}

bool read_flag(const json::value& value) {
    return value.is_bool() ? value.get_bool() : integer_of(value) == 1 || text_of(value) == "true";
}

Job read_getwork_job(const json::value& array, std::size_t first, pow::Algorithm algorithm) {
    const auto& height = element(array, first + 3);
    auto work = algorithm == pow::Algorithm::kawpow
                    ? read_height(height, algorithm)
                    : pow::Work{.epoch = read_epoch_of_seed(element(array, first + 1), algorithm),
                                .height = parse_quantity(height).value_or(0)};
    work.header = read_header(element(array, first));
    work.target = read_target(element(array, first + 2));
    // Nodes and pools keep several headers, so only they can tell when a share is stale.
    return {.id = pow::to_hex(work.header), .work = work, .clean = false};
}

Redirect read_redirect(const json::value& host, std::optional<std::uint64_t> port) {
    const auto name = text_of(host).empty() ? std::string{} : parse_host(text_of(host));
    if (!name || !port || *port > UINT16_MAX) {
        throw BadMessage{"it redirects to something that is not a host and port"};
    }
    return {.host = *name, .port = static_cast<std::uint16_t>(*port)};
}

json::array full_solution(const Share& share) {
    return {"0x" + pow::nonce_to_hex(share.nonce), "0x" + pow::to_hex(share.job->work.header),
            "0x" + pow::to_hex(share.mix_hash)};
}

std::string nonce_suffix(const Share& share) {
    return pow::nonce_to_hex(share.nonce).substr(share.job->work.extranonce.bits / bits_per_digit);
}

}  // namespace adit::stratum
