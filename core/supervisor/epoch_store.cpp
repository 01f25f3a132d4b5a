#include "supervisor/epoch_store.hpp"

#include "console/log.hpp"

namespace adit::supervisor {

std::shared_ptr<const EpochData> EpochStore::find(const pow::Epoch& epoch) const {
    const auto found = made_.find(epoch);
    return found == made_.end() ? nullptr : found->second.lock();
}

void EpochStore::make(const EpochOrder& order, Taker taker) {
    std::vector<Taker>& takers = waiting_[order.epoch];
    takers.push_back(std::move(taker));
    if (takers.size() > 1) {
        return;
    }
    makers_.run([this, order, folder = folder_] {
        std::shared_ptr<const EpochData> data;
        try {
            data = make_epoch_data(order, folder, stop_.get_token());
        } catch (const std::exception& failure) {
            console::error("epoch {} cannot be set up: {}", order.epoch.number, failure.what());
        }
        return [this, epoch = order.epoch, data] { deliver(epoch, data); };
    });
}

void EpochStore::deliver(const pow::Epoch& epoch, const std::shared_ptr<const EpochData>& data) {
    std::erase_if(made_, [](const auto& entry) { return entry.second.expired(); });
    made_[epoch] = data;
    const auto takers = waiting_.extract(epoch);
    for (const Taker& taker : takers.mapped()) {
        taker(data);
    }
    if (data) {
        makers_.run([data, folder = folder_, stop = stop_.get_token()] {
            data->keep_in(folder, stop);
            return [] {};
        });
    }
}

}  // namespace adit::supervisor
