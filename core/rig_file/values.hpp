// The kinds of value in a rig file, each with its way in and its way out.
#pragma once

#include "rig_file/field.hpp"
#include "rig_file/settings.hpp"

#include <functional>

namespace adit::rig_file {

template <class T>
struct ValueType {
    /// Throws Error.
    std::function<T(const Field&)> read;
    /// Masks secrets. A node of the kind "nothing" is left out.
    std::function<Node(const T&)> show;
};

/// Of the kind "nothing" if the text is empty.
Node text_node(std::string text);

namespace values {

ValueType<std::string> text();
ValueType<std::string> password();
ValueType<std::string> token();
ValueType<bool> boolean();
ValueType<std::uint64_t> whole_number(std::uint64_t least, std::uint64_t most);
ValueType<std::uint64_t> size(std::uint64_t least_bytes);
ValueType<double> celsius();
ValueType<std::chrono::milliseconds> duration();
/// "never" is read as zero.
ValueType<std::chrono::milliseconds> duration_or_never();
ValueType<algorithms::Algorithm> algorithm();
ValueType<log::Level> log_level();
/// True for JSON.
ValueType<bool> log_format();
ValueType<std::filesystem::path> path();
ValueType<std::string> existing_file();
/// Shown without its login, which has keys of its own.
ValueType<pools::PoolUrl> pool_url();
ValueType<net::Socks5Proxy> proxy();
ValueType<std::string> host();
ValueType<Endpoint> endpoint();
/// Shown without its arguments.
ValueType<std::vector<std::string>> command();
ValueType<Hash256> fingerprint();
ValueType<std::string> pci_pattern();
ValueType<Setting> backend();
ValueType<std::vector<Setting>> options();

template <class T>
ValueType<std::optional<T>> optional(const ValueType<T>& type) {
    return {type.read, [type](const std::optional<T>& value) { return value ? type.show(*value) : Node(); }};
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
                Node node{.kind = list.empty() ? Node::Kind::nothing : Node::Kind::list};
                for (const T& item : list) {
                    node.children.push_back(type.show(item));
                }
                return node;
            }};
}

}  // namespace values
}  // namespace adit::rig_file
