#pragma once

#include "check/cases.hpp"

namespace adit::check {

/// The cases for functions whose dataset is the table of one block.
Cases table_cases();

}  // namespace adit::check
