// Values as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace adit {

/// With a metric prefix: "355.2 MH/s".
std::string scaled(double value, std::string_view unit);

std::string hashrate_text(double hashes_per_second);

/// "4.36 GiB".
std::string bytes_text(std::uint64_t bytes);

/// "[####      ]  40%", with so many places between the brackets.
std::string progress_bar(double fraction, std::size_t width);

using TableRow = std::vector<std::string>;

/// Printable lines whose cells stand in columns.
std::string table_text(const std::vector<TableRow>& rows);

}  // namespace adit
