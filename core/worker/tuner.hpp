#pragma once

#include "worker/contest.hpp"
#include "worker/dataset.hpp"

#include <filesystem>

namespace adit::worker {

/// Times a device's variants while it mines, once for each set of conditions, and keeps the winner on disk.
class Tuner {
public:
    Tuner(Device& device, const Channel& channel) : device_(device), channel_(channel) {}

    /// With no batch pending, whenever the dataset in use has changed or become whole. It may be null.
    void use(Dataset* dataset);

    /// After each batch, with all the hashes done so far.
    void observe(std::uint64_t hashes);

    /// The device has done something other than search, so the trial under way starts again.
    void interrupt() { trial_ = {}; }

    /// Before an orderly end, so that a contest that is under way is held again and not taken for a crash.
    void withdraw() const;

private:
    struct Trial {
        std::uint32_t batches = 0;
        std::uint64_t hashes_before = 0;
        Clock::time_point began;
    };

    void begin();
    std::vector<std::uint32_t> those_that_verify(const std::vector<std::uint32_t>& candidates);
    void remember(std::uint32_t variant) const;
    void announce() const;

    Device& device_;
    const Channel& channel_;
    Dataset* dataset_ = nullptr;
    Variants variants_;
    std::string key_;
    std::filesystem::path file_;
    std::optional<Contest> contest_;
    std::optional<Clock::time_point> warm_at_;
    Trial trial_;
};

}  // namespace adit::worker
