// The checks of `adit doctor`. They only read, and open no card and no connection.
#pragma once

#include "app/hardware.hpp"

#include <string>
#include <vector>

namespace adit::app {

struct Finding {
    enum class Level { ok, warning, problem };

    Level level = Level::ok;
    std::string subject;
    std::string text;
    std::string remedy{};  ///< Every warning and problem has one.
};

std::vector<Finding> check_up(const rig_file::Settings& settings, const Hardware& hardware);

}  // namespace adit::app
