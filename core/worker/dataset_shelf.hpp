#pragma once

#include "worker/dataset.hpp"

namespace adit::worker {

/// A device's dataset in use, and a spare where there is room: the one used before it, or the next.
class DatasetShelf {
public:
    DatasetShelf(Device& device, Inbox& inbox, const Channel& channel)
        : device_(device), inbox_(inbox), channel_(channel) {}

    /// With no batch pending. Returns the dataset, checked, or null if it did not fit or was given up.
    adit_dataset* change_to(const Prepare& request);

    /// Never fails for lack of room.
    void build_ahead(const Prepare& request);
    bool is_building_ahead() const { return spare_ && spare_->needs_advance(); }
    /// Takes a step of that build, if one is under way, and returns whether it was.
    bool advance();

    /// Null if there is none.
    Dataset* in_use() { return in_use_.get(); }

    /// These need no batch to be pending.
    void check_in_use();
    void check_finished_builds();
    bool has_finished_build() const;
    void clear();

private:
    using Slot = std::unique_ptr<Dataset>;

    void build(const Prepare& request);
    Slot make(const Prepare& request, Dataset::Pace pace);
    static void drop(Slot& slot);

    Device& device_;
    Inbox& inbox_;
    const Channel& channel_;
    Slot in_use_;
    Slot spare_;
};

}  // namespace adit::worker
