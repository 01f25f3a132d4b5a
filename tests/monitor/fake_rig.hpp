#pragma once

#include "mining/status.hpp"

#include <fmt/core.h>

#include <mutex>
#include <stdexcept>

namespace adit::test {

/// A rig that is only a snapshot, and records the commands that it gets.
class FakeRig final : public mining::RigControl {
public:
    explicit FakeRig(mining::RigStatus state) : state_(std::move(state)) {}

    mining::RigStatus snapshot() const override { return state_; }
    void set_paused(const std::string& label, bool paused) override {
        if (label != "gpu0") {
            throw std::invalid_argument("no such device");
        }
        record(paused ? "pause" : "resume");
    }
    void retry(const std::string& label) override { record("retry " + label); }
    void stop() override { record("stop"); }
    void set_rig_paused(bool paused) override { record(paused ? "pause all" : "resume all"); }
    void prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) override {
        record(fmt::format("{} {}", group, pool));
        on_result("");
    }
    void reload() override { record("reload"); }

    std::vector<std::string> commands() const {
        const std::scoped_lock lock(mutex_);
        return commands_;
    }

private:
    void record(const std::string& command) {
        const std::scoped_lock lock(mutex_);
        commands_.push_back(command);
    }

    const mining::RigStatus state_;
    mutable std::mutex mutex_;
    std::vector<std::string> commands_;
};

}  // namespace adit::test
