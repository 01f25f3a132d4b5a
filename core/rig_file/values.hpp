// The kinds of value in a rig file. Each can be read from the file and shown again.
#pragma once

#include "rig_file/field.hpp"
#include "rig_file/settings.hpp"

#include <functional>

namespace adit::rig_file {

template <class T>
struct ValueType {
    /// Throws Error if the field is not a value of this kind.
    std::function<T(const Field&)> read;
    /// Masks secrets. It returns a null node for a value that should be left out.
    std::function<YAML::Node(const T&)> show;
};

/// Returns a node that reads back as this text, or a null node if the text is empty.
YAML::Node text_node(const std::string& text);

namespace values {

ValueType<std::string> text();
ValueType<std::string> password();
ValueType<std::string> token();
ValueType<bool> boolean();
ValueType<algorithms::Algorithm> algorithm();
ValueType<log::Level> log_level();
/// Reads "json" as true and "text" as false.
ValueType<bool> log_format();

ValueType<std::uint64_t> whole_number(std::uint64_t least, std::uint64_t most);
ValueType<std::uint64_t> size(std::uint64_t least_bytes);
ValueType<double> celsius();
ValueType<std::chrono::milliseconds> duration();
/// Reads "never" as zero.
ValueType<std::chrono::milliseconds> duration_or_never();

/// A relative path starts at the rig file's folder.
ValueType<std::filesystem::path> path();
ValueType<std::string> existing_file();
/// A program and its arguments. The arguments are masked when it is shown.
ValueType<std::vector<std::string>> command();

/// It is shown without its login, which has keys of its own.
ValueType<pools::PoolUrl> pool_url();
/// It is shown as its scheme alone.
ValueType<pools::PoolUrl> notify_url();
ValueType<NotifyFormat> notify_format();
ValueType<net::Socks5Proxy> proxy();
ValueType<std::string> host();
ValueType<Endpoint> endpoint();
/// Takes all that `openssl x509 -fingerprint -sha256` prints, or only the digits.
ValueType<Hash256> fingerprint();

ValueType<std::string> pci_pattern();
/// One pattern or a list of them.
ValueType<Patterns> patterns(const ValueType<std::string>& pattern);
/// A card's memory in whole GB, as on its box.
ValueType<std::uint64_t> card_memory();
ValueType<Setting> backend();
ValueType<std::vector<Setting>> options();

ValueType<int> percent(int lowest);
ValueType<int> fan_target();
ValueType<Days> days();
ValueType<Hours> hours();

/// Runs a parser on the field's text, and adds the field's place to the message of an Error.
template <class Parser>
auto parsed(const Field& field, const Parser& parse) {
    const std::string text = field.text();
    try {
        return parse(text);
    } catch (const Error& error) {
        field.fail(error.what());
    }
}

template <class T>
ValueType<std::optional<T>> optional(const ValueType<T>& type) {
    return {type.read,
            [type](const std::optional<T>& value) { return value ? type.show(*value) : YAML::Node(); }};
}

template <class T>
ValueType<std::vector<T>> list_of(const ValueType<T>& type) {
    return {[type](const Field& field) {
                std::vector<T> list;
                for (const Field& item : field.items()) {
                    list.push_back(type.read(item));
                }
                return list;
            },
            [type](const std::vector<T>& list) {
                YAML::Node node;
                for (const T& item : list) {
                    node.push_back(type.show(item));
                }
                return node;
            }};
}

}  // namespace values
}  // namespace adit::rig_file
