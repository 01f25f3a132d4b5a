#include "supervisor/epoch_loader.hpp"

#include "console/log.hpp"
#include "console/text.hpp"

#include <algorithm>

namespace adit::supervisor {

std::shared_ptr<const EpochData> EpochLoader::find(const pow::Epoch& epoch) const {
    const auto found = std::ranges::find(kept_, epoch, &EpochData::epoch);
    return found == kept_.end() ? nullptr : *found;
}

std::shared_ptr<const EpochData> EpochLoader::need(const pow::Epoch& epoch) {
    auto data = find(epoch);
    if (data) {
        keep(data);
    } else if (!std::exchange(building_, true)) {
        build(epoch);
    }
    return data;
}

void EpochLoader::build(const pow::Epoch& epoch) {
    console::info("{} epoch {}: building the light cache for a dataset of {}", pow::name_of(algorithm_),
                  epoch.number, console::bytes_text(pow::dataset_bytes(epoch)));
    builder_.run([this, epoch]() -> Background::Sequel {
        try {
            return [this, data = make_epoch_data(algorithm_, epoch, stop_.get_token())] {
                building_ = false;
                keep(data);
                on_built_();
            };
        } catch (const std::exception& failure) {
            console::error("epoch {}: {}; the next job brings another try", epoch.number, failure.what());
            return [this] { building_ = false; };
        }
    });
}

void EpochLoader::keep(std::shared_ptr<const EpochData> data) {
    std::erase(kept_, data);
    kept_.push_front(std::move(data));
    kept_.resize(std::min<std::size_t>(kept_.size(), 2));
}

}  // namespace adit::supervisor
