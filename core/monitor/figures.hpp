#pragma once

#include "monitor/status_values.hpp"
