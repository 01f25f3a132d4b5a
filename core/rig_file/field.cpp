#include "rig_file/field.hpp"

#include "base/text.hpp"
#include "os/computer.hpp"
#include "rig_file/settings.hpp"

#include <algorithm>
#include <cstdlib>

namespace adit::rig_file {
namespace {

constexpr std::size_t max_value_bytes = 4096;

std::string value_of_variable(const Field& field, const std::string& name) {
    if (name == "HOSTNAME") {
        return os::host_name();
    }
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) {
        field.fail("the environment variable " + name + " is not set");
    }
    return value;
}

/// Returns the field's text with each ${NAME} replaced. What a variable holds is not expanded again.
std::string expanded_text(const Field& field) {
    if (field.node.IsNull()) {
        field.fail("has no value; the word null, and a value that begins with # or &, need quotes");
    }
    if (!field.node.IsScalar()) {
        field.fail("takes a single value, not a list or map");
    }
    std::string_view text = field.node.Scalar();
    const auto in_name = [](char c) { return is_alphanumeric(c) || c == '_'; };
    std::string result;
    while (!text.empty() && result.size() <= max_value_bytes) {
        if (text.starts_with("$${")) {
            result += "${";
            text.remove_prefix(3);
        } else if (text.starts_with("${")) {
            text.remove_prefix(2);
            const std::string name(text.begin(), std::ranges::find_if_not(text, in_name));
            text.remove_prefix(name.size());
            if (name.empty() || !text.starts_with('}')) {
                field.fail("${ must be followed by a variable's name and }; write $${ for ${ itself");
            }
            result += value_of_variable(field, name);
            text.remove_prefix(1);
        } else {
            result += text.front();
            text.remove_prefix(1);
        }
    }
    if (result.size() > max_value_bytes) {
        field.fail("is longer than " + std::to_string(max_value_bytes) + " bytes");
    }
    return result;
}

std::string checked_for_controls(const Field& field, std::string_view text) {
    if (std::ranges::any_of(text, is_control)) {
        field.fail("holds a line break or another control character");
    }
    return std::string(text);
}

}  // namespace

std::string Field::origin() const {
    return origin_of(file, line);
}

std::string Field::exact_text() const {
    return checked_for_controls(*this, expanded_text(*this));
}

std::string Field::text() const {
    std::string result = checked_for_controls(*this, trimmed(expanded_text(*this)));
    if (result.empty()) {
        fail("is empty");
    }
    return result;
}

std::vector<Field> Field::items() const {
    if (node.IsScalar() || node.IsMap()) {
        return {*this};
    }
    std::vector<Field> result;
    for (const YAML::Node& item : node) {
        result.push_back(
            {file, item, item.Mark().line + 1, "", place + "[" + std::to_string(result.size()) + "]"});
    }
    return result;
}

std::vector<Field> Field::entries() const {
    if (node.IsScalar() || node.IsSequence()) {
        fail("expected key: value, with a space after the colon");
    }
    std::vector<Field> result;
    for (const auto& entry : node) {
        const std::string name(trimmed(entry.first.Scalar()));
        result.push_back({file, entry.second, entry.first.Mark().line + 1, name,
                          (place.empty() ? "" : place + ".") + lower_case(name)});
    }
    return result;
}

std::optional<Field> Field::find(std::string_view name) const {
    if (node.IsMap()) {
        for (const Field& entry : entries()) {
            if (equals_ignoring_case(entry.key, name)) {
                return entry;
            }
        }
    }
    return std::nullopt;
}

void Field::fail_at(const Field& entry, const std::string& problem) const {
    throw Error(entry.origin() + ": " + (place.empty() ? "" : place + ": ") + problem);
}

std::string origin_of(const std::filesystem::path& file, int line) {
    return file.string() + ":" + std::to_string(line);
}

std::string quoted_word(std::string_view text) {
    constexpr std::size_t longest = 40;
    const auto in_word = [](char c) { return is_alphanumeric(c) || c == '_' || c == '-' || c == '.'; };
    const std::string_view start = text.substr(0, longest);
    const std::string word(start.begin(), std::ranges::find_if_not(start, in_word));
    if (word.size() == text.size()) {
        return "'" + word + "'";
    }
    const bool look_alike = static_cast<unsigned char>(text[word.size()]) >= 0x80;
    return "'" + word + "...'" + (look_alike ? " (with a character that is not ASCII)" : "");
}

}  // namespace adit::rig_file
