// A vendor's library, loaded at run time so that a plugin still loads where it is absent.
#pragma once

#include <initializer_list>
#include <string>

namespace adit::gpu {

/// The library is never unloaded, because drivers leave threads behind.
class SharedLibrary {
public:
    /// Loads the first of the names that it can. If there is none, throws ADIT_UNSUPPORTED with a message
    /// that begins with `absent`.
    SharedLibrary(std::initializer_list<const char*> names, const std::string& absent);

    /// Returns null if the library has no such symbol.
    void* find(const char* symbol) const noexcept;

    /// Points `function` at the symbol. Throws ADIT_UNSUPPORTED if the library has none of that name.
    template <class Function>
    void bind(Function*& function, const char* symbol) const {
        function = reinterpret_cast<Function*>(require(symbol));
    }

private:
    void* require(const char* symbol) const;

    void* handle_ = nullptr;
    std::string name_;
};

}  // namespace adit::gpu
