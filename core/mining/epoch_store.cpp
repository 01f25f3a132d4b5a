#include "mining/epoch_store.hpp"

namespace adit::mining {

std::shared_ptr<const EpochData> EpochStore::find(const algorithms::Epoch& epoch) const {
    const auto found = made_.find(epoch);
    return found == made_.end() ? nullptr : found->second.lock();
}

std::shared_ptr<const EpochStore::Request> EpochStore::request(const EpochOrder& order) {
    const auto has_expired = [](const auto& entry) { return entry.second.expired(); };
    std::erase_if(made_, has_expired);
    std::erase_if(being_made_, has_expired);
    if (const auto earlier = being_made_.find(order.epoch); earlier != being_made_.end()) {
        return earlier->second.lock();
    }
    auto request = std::make_shared<Request>();
    request->data = find(order.epoch);
    if (!request->data) {
        being_made_[order.epoch] = request;
        machine_.make_epoch(order, disk_limit_bytes_, request->stop.get_token(),
                            [this, epoch = order.epoch](const auto& data, const std::string& failure) {
                                const auto waiting = being_made_.extract(epoch).mapped().lock();
                                made_[epoch] = waiting->data = data;
                                waiting->failure = failure;
                                on_made_();
                            });
    }
    return request;
}

}  // namespace adit::mining
