// From the devices that plugins see, and the rig's rules, to what mines with what.
#pragma once

#include "devices/survey.hpp"
#include "rig_file/settings.hpp"

#include <algorithm>
#include <map>

namespace adit::devices {

/// One plugin's way to a card.
struct Route {
    std::string backend;
    worker::DeviceInfo device;
    worker::Open open;
    std::shared_ptr<const os::Descriptor> held_file;
    bool is_absent = false;  ///< the last survey did not find the card through this plugin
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
    std::optional<algorithms::Algorithm> algorithm;
    std::vector<pools::PoolSettings> pools;

    bool is_missing() const { return std::ranges::all_of(routes, &Route::is_absent); }
    bool mines() const { return wanted && !routes.empty(); }
};

/// Numbers cards in the order in which they are first seen, so that no label shifts while Adit runs.
class CardLabels {
public:
    /// Any one of a card's identities, such as its address or its UUID, finds its label again.
    std::string label_of(const std::vector<std::string>& identities, bool is_cpu);

private:
    std::map<std::string, std::string> by_identity_;
    std::size_t gpus_ = 0;
    std::size_t cpus_ = 0;
};

/// GPUs by PCI address, then CPUs by priority.
std::vector<Card> plan_cards(const std::vector<Plugin>& plugins, const rig_file::Settings& rig,
                             CardLabels& labels);
std::vector<Card> plan_cards(const std::vector<Plugin>& plugins, const rig_file::Settings& rig);

/// A card with no route for each address that a rule names and leaves enabled, and that no known card has.
std::vector<Card> plan_missing_cards(const std::vector<Card>& known, const rig_file::Settings& rig,
                                     CardLabels& labels);

bool matches_any_device(const rig_file::DeviceRule& rule, const std::vector<Plugin>& plugins);

}  // namespace adit::devices
