#pragma once

#include "mining/status.hpp"

namespace adit::test {

/// gpu0 mines, gpu1 is quarantined and gpu2 builds, on the second of two accounts at one pool.
inline mining::RigStatus sample_rig() {
    using namespace std::chrono_literals;
    const mining::ShareCounts shares{12, 1, 2, 0, {{"low difficulty", 2}}, 15, 46'500us};
    const mining::PoolStatus pool{"stratum+tcp://pool.example:4444", "pool.example", 4444, "shed"};
    mining::RigStatus rig{.uptime = 3725s, .groups = {{"ethash", {pool, pool}, 1, 3, 430, 2, 4e9}}};
    mining::GroupStatus& group = rig.groups[0];
    group.name = "ethash";
    rig.shares = group.shares = group.pools[1].shares = shares;
    group.shares.best_share_hashes = 1.21e12;
    group.effective = {58e6, 6e6, 3600s};
    group.pools[0].condition = {pools::PoolState::dead, "it refused the login", 40s, true};
    group.pools[1].condition.state = pools::PoolState::mining;
    rig.devices = {
        {.label = "gpu0",
         .name = "Imaginary Card 9000",
         .pci = "0000:01:00.0",
         .backend = "cuda",
         .state = mining::CardState::mining,
         .hashrate = 60e6,
         .verified_hashrate = 59e6,
         .hashes = 123456,
         .shares = shares,
         .since_last_share = 7s,
         .sensors = {64, 80, 55, 120, 1500, 5000, 91},
         .dag_held_fraction = 1},
        {.label = "gpu1",
         .name = "Bad Riser",
         .state = mining::CardState::quarantined,
         .last_fault = "it hung",
         .wrong_results = 4,
         .restarts = 5,
         .trouble = mining::Trouble{"it hung", "Adit tries it again", 25s}},
        {.label = "gpu2", .name = "Late", .state = mining::CardState::building, .build_fraction = 0.5}};
    return rig;
}

}  // namespace adit::test
