#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace adit::pow {

enum class Algorithm { ethash, etchash, etchash_mordor, kawpow };

inline constexpr std::array all_algorithms{Algorithm::ethash, Algorithm::etchash, Algorithm::etchash_mordor,
                                           Algorithm::kawpow};

/// As users write it: "etchash-mordor".
std::string_view name_of(Algorithm algorithm) noexcept;

/// Of all algorithms, as a list for a message: "ethash, etchash, ...".
std::string algorithm_names();

/// Takes the names of name_of() in any letter case.
std::optional<Algorithm> parse_algorithm(std::string_view name) noexcept;

/// The hash that a plugin must implement for it. Etchash differs from Ethash only in its epochs.
std::string_view hash_function_of(Algorithm algorithm) noexcept;

/// The mean time between the blocks of its chains, each of which ends a job.
std::chrono::seconds block_time_of(Algorithm algorithm) noexcept;

}  // namespace adit::pow
