#include "mining/dataset_store.hpp"

namespace adit::mining {

std::shared_ptr<const HostDataset> DatasetStore::find(algorithms::Algorithm algorithm,
                                                      const algorithms::Epoch& epoch) const {
    const auto found = made_.find({epoch, algorithm.hash_function().name()});
    return found == made_.end() ? nullptr : found->second.lock();
}

std::shared_ptr<const DatasetStore::Request> DatasetStore::request(DatasetOrder order) {
    const auto has_expired = [](const auto& entry) { return entry.second.expired(); };
    std::erase_if(made_, has_expired);
    std::erase_if(being_made_, has_expired);
    const Key key(order.epoch, order.algorithm.hash_function().name());
    if (const auto earlier = being_made_.find(key); earlier != being_made_.end()) {
        return earlier->second.lock();
    }
    auto request = std::make_shared<Request>();
    request->data = find(order.algorithm, order.epoch);
    if (!request->data) {
        for (const auto& [other_key, other] : made_) {
            if (const auto data = other.lock(); data && other_key.first == order.epoch) {
                order.light_cache = data->prepare.light_cache;
            }
        }
        being_made_[key] = request;
        machine_.make_dataset(order, disk_limit_bytes_, request->stop.get_token(),
                              [this, key](const auto& data, const std::string& failure) {
                                  const auto waiting = being_made_.extract(key).mapped().lock();
                                  made_[key] = waiting->data = data;
                                  waiting->failure = failure;
                                  on_made_();
                              });
    }
    return request;
}

}  // namespace adit::mining
