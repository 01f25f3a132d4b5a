#pragma once

#include "console/log.hpp"
