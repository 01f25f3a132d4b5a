#pragma once

#include "monitor/terminal_view.hpp"
