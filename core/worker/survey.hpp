#pragma once

#include "worker/plugin_library.hpp"
