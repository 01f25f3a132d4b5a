#pragma once

#include "monitor/api/server.hpp"
