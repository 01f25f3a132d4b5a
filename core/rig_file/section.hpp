// A map with a fixed set of keys. One list of them serves reading, showing and suggesting.
#pragma once

#include "rig_file/values.hpp"

namespace adit::rig_file {

template <class T>
struct Key {
    std::string name;
    std::function<void(const Field&, T&)> read;
    std::function<Node(const T&)> show;
};

/// Keys are read in this order, whatever the file's.
template <class T>
using Section = std::vector<Key<T>>;

/// Throws Error, with the nearest of the names, if the map has any other key.
void refuse_unknown_keys(const Field& map, const std::vector<std::string>& names);

template <class T>
void read_section(const Section<T>& section, const Field& map, T& target) {
    std::vector<std::string> names;
    for (const Key<T>& key : section) {
        names.push_back(key.name);
    }
    refuse_unknown_keys(map, names);
    for (const Key<T>& key : section) {
        if (const auto entry = map.find(key.name)) {
            key.read(*entry, target);
        }
    }
}

template <class T>
Node show_section(const Section<T>& section, const T& source) {
    Node map{.kind = Node::Kind::map};
    for (const Key<T>& key : section) {
        if (Node value = key.show(source); value.kind != Node::Kind::nothing) {
            value.key = key.name;
            map.children.push_back(std::move(value));
        }
    }
    return map;
}

/// A key that sets one member.
template <class T, class Member>
Key<T> key(std::string name, Member T::* member, const ValueType<Member>& type) {
    return {std::move(name), [=](const Field& field, T& target) { target.*member = type.read(field); },
            [=](const T& source) { return type.show(source.*member); }};
}

/// A section that fills a struct of its own.
template <class T>
ValueType<T> map_of(const Section<T>& section) {
    return {[section](const Field& field) {
                T value;
                read_section(section, field, value);
                return value;
            },
            [section](const T& value) { return show_section(section, value); }};
}

/// A key that only groups more members of the same struct.
template <class T>
Key<T> group(std::string name, const Section<T>& section) {
    return {std::move(name),
            [section](const Field& field, T& target) { read_section(section, field, target); },
            [section](const T& source) { return show_section(section, source); }};
}

}  // namespace adit::rig_file
