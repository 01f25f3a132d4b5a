#pragma once

#include "app/hardware.hpp"
#include "supervisor/card_finder.hpp"
#include "supervisor/real_machine.hpp"
#include "watch/api_server.hpp"
#include "watch/display.hpp"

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
    void reload_plugins(const rig::Rig& settings);
    void change_to(const rig::Rig& settings, std::optional<std::vector<supervisor::Plugin>> plugins);
    void move_api(const rig::Api& wanted);

    const Flags flags_;
    rig::Rig settings_;
    net::EventLoop loop_;
    supervisor::RealMachine machine_;
    supervisor::Mining mining_;
    supervisor::CardFinder finder_;
    std::optional<watch::Display> display_;
    rig::Api api_settings_;
    std::optional<watch::ApiServer> api_;
    std::uint64_t reloads_ = 0;
};

}  // namespace adit::app
