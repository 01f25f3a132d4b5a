#pragma once

#include "monitor/api/replies.hpp"
