// The values that are numbers, most of them with a unit.
#include "rig_file/text.hpp"
#include "rig_file/values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

namespace adit::rig_file::values {
namespace {

using std::chrono::milliseconds;

struct Unit {
    std::string_view name;
    std::uint64_t factor = 1;
};

// A value is shown in the first unit that divides it.
constexpr auto time_units = std::to_array<Unit>(
    {{"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms"}, {"min", 60'000}, {"sec", 1000}});
constexpr auto size_units = std::to_array<Unit>({{"GiB", 1U << 30U},
                                                 {"MiB", 1U << 20U},
                                                 {"GB", 1'000'000'000},
                                                 {"MB", 1'000'000},
                                                 {"KiB", 1U << 10U},
                                                 {"kB", 1000},
                                                 {"B"},
                                                 {"G", 1U << 30U},
                                                 {"M", 1U << 20U},
                                                 {"K", 1U << 10U}});
constexpr auto temperature_units = std::to_array<Unit>({{""}, {"C"}, {"\u00b0C"}});

double read_quantity(const Field& field, std::span<const Unit> units, const std::string& expected) {
    const std::string text = lower_case(field.text());
    double number = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    const auto unit =
        std::ranges::find(units, trimmed(parsed.ptr), [](const Unit& each) { return lower_case(each.name); });
    if (parsed.ec != std::errc() || unit == units.end() || std::isnan(number)) {
        field.fail("expected " + expected);
    }
    return number * static_cast<double>(unit->factor);
}

std::string with_unit(std::uint64_t value, std::span<const Unit> units) {
    const auto unit = std::ranges::find_if(units, [&](const Unit& each) { return value % each.factor == 0; });
    return value == 0 ? "0" : std::to_string(value / unit->factor) + std::string(unit->name);
}

/// A bare number is refused: other miners read it as milliseconds, seconds or minutes, key by key.
milliseconds read_duration(const Field& field) {
    const double time =
        read_quantity(field, time_units, "a number and a unit, such as 500ms, 1.5s, 3m or 1h");
    if (time < 10 || time > 24 * 3'600'000) {
        field.fail("must be from 10ms to 24h");
    }
    return milliseconds(std::llround(time));
}

Node show_duration(milliseconds time) {
    return text_node(time.count() == 0 ? "never"
                                       : with_unit(static_cast<std::uint64_t>(time.count()), time_units));
}

double read_celsius(const Field& field) {
    const double degrees = read_quantity(field, temperature_units, "degrees Celsius, such as 85");
    if (degrees < 0 || degrees > 125) {
        field.fail("must be from 0 to 125 degrees Celsius");
    }
    return degrees;
}

Node show_celsius(double degrees) {
    std::array<char, 32> text{};
    return text_node({text.data(), std::to_chars(text.data(), text.data() + text.size(), degrees).ptr});
}

}  // namespace

ValueType<std::uint64_t> whole_number(std::uint64_t least, std::uint64_t most) {
    const auto read = [=](const Field& field) {
        const auto number = parse_number<std::uint64_t>(field.text());
        if (!number || *number < least || *number > most) {
            field.fail("expected a whole number from " + std::to_string(least) + " to " +
                       std::to_string(most));
        }
        return *number;
    };
    return {read, [](std::uint64_t number) { return text_node(std::to_string(number)); }};
}

ValueType<std::uint64_t> size(std::uint64_t least_bytes) {
    const auto read = [=](const Field& field) {
        const double bytes =
            field.text() == "0"
                ? 0
                : read_quantity(field, size_units, "a number and a unit, such as 10MiB or 1.5GB");
        if (bytes < static_cast<double>(least_bytes) || bytes > 0x1p40) {
            field.fail("must be from " + with_unit(least_bytes, size_units) + " to 1024GiB");
        }
        return static_cast<std::uint64_t>(std::llround(bytes));
    };
    return {read, [](std::uint64_t bytes) { return text_node(with_unit(bytes, size_units)); }};
}

ValueType<double> celsius() {
    return {read_celsius, show_celsius};
}

ValueType<milliseconds> duration() {
    return {read_duration, show_duration};
}

ValueType<milliseconds> duration_or_never() {
    return {[](const Field& field) {
                return lower_case(field.text()) == "never" ? milliseconds(0) : read_duration(field);
            },
            show_duration};
}

}  // namespace adit::rig_file::values
