#include "worker/dataset_shelf.hpp"

namespace adit::worker {

adit_dataset* DatasetShelf::change_to(const Prepare& request) {
    if (in_use_ && !in_use_->has_passed_whole() &&
        (in_use_->id() != request.dataset || in_use_->was_given_up())) {
        drop(in_use_);
    }
    if (spare_ && spare_->id() == request.dataset && spare_->has_passed_whole()) {
        std::swap(in_use_, spare_);
    }
    if (!in_use_ || in_use_->id() != request.dataset) {
        build(request);
    } else if (in_use_->has_passed_whole()) {
        channel_.send(Built{request.dataset});
    }
    return in_use_ ? in_use_->handle() : nullptr;
}

void DatasetShelf::build(const Prepare& request) {
    if (in_use_ || (spare_ && !spare_->has_passed_whole())) {
        drop(spare_);
        spare_ = std::move(in_use_);
    }
    const auto attempt = [&] {
        return unless_out_of_memory([&] { in_use_ = make(request, Dataset::Pace::at_once); });
    };
    auto shortage = attempt();
    if (shortage && spare_) {
        drop(spare_);
        shortage = attempt();
    }
    if (shortage) {
        channel_.send(OutOfMemory{request.dataset, *shortage});
    }
    check_in_use();
}

void DatasetShelf::build_ahead(const Prepare& request) {
    if (!in_use_ || in_use_->id() == request.dataset || (spare_ && spare_->id() == request.dataset)) {
        return;
    }
    drop(spare_);
    if (device_.can_build_ahead()) {
        if (const auto shortage =
                unless_out_of_memory([&] { spare_ = make(request, Dataset::Pace::by_advance); })) {
            channel_.send(Log{ADIT_LOG_INFO, "the next dataset will be built when it is due: " + *shortage});
        }
    }
}

bool DatasetShelf::advance() {
    if (!is_building_ahead()) {
        return false;
    }
    if (unless_out_of_memory([&] { device_.advance(spare_->handle()); })) {
        drop(spare_);
    }
    return true;
}

void DatasetShelf::check_in_use() {
    if (in_use_) {
        in_use_->check();
    }
}

bool DatasetShelf::has_finished_build() const {
    return (in_use_ && in_use_->needs_check()) || (spare_ && spare_->needs_check());
}

void DatasetShelf::check_finished_builds() {
    for (Dataset* dataset : {in_use_.get(), spare_.get()}) {
        if (dataset != nullptr && dataset->needs_check()) {
            dataset->check();
        }
    }
}

void DatasetShelf::clear() {
    drop(in_use_);
    drop(spare_);
}

DatasetShelf::Slot DatasetShelf::make(const Prepare& request, Dataset::Pace pace) {
    return std::make_unique<Dataset>(device_, request, pace, inbox_, channel_);
}

void DatasetShelf::drop(Slot& slot) {
    if (slot) {
        slot->release();
        slot.reset();
    }
}

}  // namespace adit::worker
