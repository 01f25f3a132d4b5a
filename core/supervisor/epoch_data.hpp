#pragma once

#include "pow/dataset.hpp"
#include "pow/epoch.hpp"
#include "worker/messages.hpp"

namespace adit::supervisor {

/// All that the verifier and the workers need of an epoch. It never changes, so threads share it freely.
struct EpochData {
    pow::Epoch epoch;
    pow::LightDataset dataset;  ///< points into prepare.light_cache
    worker::Prepare prepare;    ///< lacks only its dataset number
};

/// Takes about a second. Null if it was stopped.
std::shared_ptr<const EpochData> make_epoch_data(pow::Algorithm algorithm, const pow::Epoch& epoch,
                                                 const std::stop_token& stop = {});

}  // namespace adit::supervisor
