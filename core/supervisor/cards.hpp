// From the devices that plugins see, and the rig's rules, to what mines with what.
#pragma once

#include "rig/rig.hpp"
#include "supervisor/survey.hpp"

namespace adit::supervisor {

/// One plugin's way to a card.
struct Route {
    std::string backend;
    worker::DeviceInfo device;
    worker::Open open;
};

/// A physical device, however many plugins see it.
struct Card {
    std::string label;  ///< "gpu0", for this run only
    worker::DeviceInfo device;
    std::vector<Route> routes;             ///< the choice, then its fallbacks
    std::string choice_reason;             ///< why the first route is first
    std::vector<std::string> passed_over;  ///< "backend: why not"
    bool unserved = false;                 ///< it has no route, though the rules would allow one
    bool wanted = true;                    ///< false for a CPU that nobody asked for
    std::optional<pow::Algorithm> algorithm;
    std::vector<net::PoolSettings> pools;

    /// Tells it from the other cards, in a later plan too.
    std::string identity() const { return device.pci.empty() ? label : device.pci; }
    bool mines() const { return wanted && !routes.empty(); }
};

/// GPUs by PCI address, then CPUs by priority.
std::vector<Card> plan_cards(const std::vector<Plugin>& plugins, const rig::Rig& rig);

bool matches_any_device(const rig::DeviceRule& rule, const std::vector<Plugin>& plugins);

}  // namespace adit::supervisor
