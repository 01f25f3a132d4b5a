#include "rig_file/field.hpp"

#include "rig_file/settings.hpp"
#include "rig_file/text.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>

namespace adit::rig_file {
namespace {

using Kind = Node::Kind;

constexpr std::size_t max_value_bytes = 4096;

std::string variable(const Field& field, const std::string& name) {
    if (name == "HOSTNAME") {
        utsname system{};
        uname(&system);
        return system.nodename;
    }
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) {
        field.fail("the environment variable " + name + " is not set");
    }
    return value;
}

/// What a variable holds is not expanded again.
std::string expand(const Field& field, std::string_view text) {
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
            result += variable(field, name);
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

std::string expanded_text(const Field& field) {
    if (field.node().kind == Kind::nothing) {
        field.fail("has no value; the word null, and a value that begins with # or &, need quotes");
    }
    if (field.node().kind != Kind::text) {
        field.fail("takes a single value, not a list or map");
    }
    return expand(field, field.node().text);
}

std::string printable(const Field& field, std::string_view text) {
    if (std::ranges::any_of(text, is_control)) {
        field.fail("holds a line break or another control character");
    }
    return std::string(text);
}

}  // namespace

std::string Field::exact_text() const {
    return printable(*this, expanded_text(*this));
}

std::string Field::text() const {
    std::string result = printable(*this, trimmed(expanded_text(*this)));
    if (result.empty()) {
        fail("is empty");
    }
    return result;
}

std::vector<Field> Field::items() const {
    if (node_->kind == Kind::text || node_->kind == Kind::map) {
        return {*this};
    }
    std::vector<Field> result;
    result.reserve(node_->children.size());
    for (const Node& child : node_->children) {
        result.emplace_back(*file_, child, path_ + "[" + std::to_string(result.size()) + "]");
    }
    return result;
}

std::vector<Field> Field::entries() const {
    if (node_->kind == Kind::text || node_->kind == Kind::list) {
        fail("expected key: value, with a space after the colon");
    }
    std::vector<Field> result;
    result.reserve(node_->children.size());
    for (const Node& child : node_->children) {
        result.emplace_back(*file_, child, (path_.empty() ? "" : path_ + ".") + lower_case(child.key));
    }
    return result;
}

std::optional<Field> Field::find(std::string_view key) const {
    if (node_->kind == Kind::map) {
        for (const Field& entry : entries()) {
            if (lower_case(entry.node().key) == key) {
                return entry;
            }
        }
    }
    return std::nullopt;
}

void Field::fail(const std::string& problem) const {
    fail_at(*this, problem);
}

void Field::fail_at(const Field& entry, const std::string& problem) const {
    throw Error(entry.origin() + ": " + (path_.empty() ? "" : path_ + ": ") + problem);
}

std::string escape_variables(std::string text) {
    for (auto at = text.find("${"); at != std::string::npos; at = text.find("${", at + 3)) {
        text.insert(at, "$");
    }
    return text;
}

}  // namespace adit::rig_file
