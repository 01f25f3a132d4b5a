#pragma once

#include "app/hardware.hpp"
#include "mining/card_finder.hpp"
#include "mining/real_machine.hpp"
#include "monitor/api_server.hpp"
#include "monitor/display.hpp"

namespace adit::app {

/// The mining, its displays and its API, kept in step with the rig file.
class RunningRig {
public:
    /// Throws rig::Error for a mistake in the settings.
    explicit RunningRig(Flags flags);

    /// As supervisor::Mining::run(), and prints the totals.
    bool run();

private:
    void reload();
    void reload_plugins(const rig_file::Settings& settings);
    void change_to(const rig_file::Settings& settings, std::optional<std::vector<devices::Plugin>> plugins);
    void move_api(const rig_file::Api& wanted);

    const Flags flags_;
    rig_file::Settings settings_;
    net::EventLoop loop_;
    mining::RealMachine machine_;
    mining::Rig mining_;
    mining::CardFinder finder_;
    std::optional<monitor::Display> display_;
    rig_file::Api api_settings_;
    std::optional<monitor::ApiServer> api_;
    std::uint64_t reloads_ = 0;
};

}  // namespace adit::app
