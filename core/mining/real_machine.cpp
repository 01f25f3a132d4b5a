#include "mining/real_machine.hpp"

#include "base/random.hpp"

#include <thread>

namespace adit::mining {
namespace {

/// A light cache that is needed now must not queue behind those for the next epoch or for another group.
constexpr std::size_t epoch_maker_threads = 4;
}  // namespace

RealMachine::RealMachine(net::EventLoop& loop)
    : network_(loop),
      host_(loop),
      verifiers_(loop, std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U)),
      epoch_makers_(loop, epoch_maker_threads) {}

std::uint64_t RealMachine::random_seed() {
    return adit::random_seed();
}

void RealMachine::make_epoch(const EpochOrder& order, std::uint64_t disk_limit_bytes, std::stop_token stop,
                             EpochHandler handler) {
    epoch_makers_.run([=, this, folder = light_cache_store(disk_limit_bytes)] {
        std::shared_ptr<const EpochData> data;
        std::string failure;
        try {
            data = make_epoch_data(order, folder, stop);
        } catch (const std::exception& cause) {
            failure = cause.what();
        }
        return [=, this] {
            if (!stop.stop_requested()) {
                handler(data, failure);
            }
            if (data) {
                epoch_makers_.run([data, folder, stop_all = stop_.get_token()] {
                    data->keep_in(folder, stop_all);
                    return [] {};
                });
            }
        };
    });
}

}  // namespace adit::mining
