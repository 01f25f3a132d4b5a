#pragma once

#include "worker/channel.hpp"

namespace adit::worker {

/// Answers a Survey. The plugin's own facts go first, so that they arrive even if its driver crashes.
void survey(const adit_plugin& plugin, const adit_host& host, const Survey& request, const Channel& channel);

}  // namespace adit::worker
