#pragma once

#include "devices/cards.hpp"
#include "rig_file/settings.hpp"

#include <string>
#include <vector>

namespace adit::mining {

/// Lists what a reload changes, as in "gpu0, gpu1: throttle 80%". The phrases hold no account or secret.
std::vector<std::string> describe_changes(const rig_file::Settings& before,
                                          const std::vector<devices::Card>& cards_before,
                                          const rig_file::Settings& after,
                                          const std::vector<devices::Card>& cards_after);

}  // namespace adit::mining
