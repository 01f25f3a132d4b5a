#pragma once

#include <gtest/gtest.h>

#include <string>

namespace adit::test {

inline testing::AssertionResult holds(const std::string& text, const std::string& part) {
    return testing::AssertionResult{text.find(part) != std::string::npos} << "looked for \"" << part
                                                                          << "\" in \"" << text << "\"";
}

}  // namespace adit::test
