// Compares a function that a plugin declares by hand with the one in its vendor's header.
#pragma once

#include <type_traits>

namespace adit::test {

template <class Type>
concept Sized = !std::is_void_v<Type> && requires { sizeof(Type); };

/// Two types are passed alike if they have the same size, and so has all that they point to. An opaque type
/// matches any. Signedness may differ, and a device address may be a pointer or an integer.
template <class Ours, class Theirs>
constexpr bool passed_alike() {
    if constexpr (!Sized<Ours> || !Sized<Theirs>) {
        return true;
    } else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
        return passed_alike<std::remove_pointer_t<Ours>, std::remove_pointer_t<Theirs>>();
    } else {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a pointer is meant
        return sizeof(Ours) == sizeof(Theirs) && !std::is_floating_point_v<Theirs>;
    }
}

/// Whether two function pointers take the same arguments. It does not compile if their numbers differ.
template <class Ours, class Theirs>
inline constexpr bool called_alike = false;

template <class Status, class... Ours, class... Theirs>
inline constexpr bool called_alike<int (*)(Ours...), Status (*)(Theirs...)> =
    // NOLINTNEXTLINE(misc-redundant-expression): two arguments may have the same type
    sizeof(Status) == sizeof(int) && (passed_alike<Ours, Theirs>() && ...);

static_assert(called_alike<int (*)(void**, unsigned), int (*)(unsigned long long*, int)>);
static_assert(!called_alike<int (*)(int), int (*)(long long)> &&
              !called_alike<int (*)(int*), int (*)(long long*)>);

}  // namespace adit::test

#define ADIT_SAME_CALL(ours, theirs) \
    static_assert(adit::test::called_alike<decltype(ours), decltype(&(theirs))>, #theirs);
