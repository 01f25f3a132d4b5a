#include "app/checkup.hpp"

#include "app/dag_fit.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "control/places.hpp"
#include "devices/plugin_files.hpp"
#include "os/computer.hpp"
#include "os/files.hpp"
#include "os/kernel.hpp"
#include "os/paths.hpp"
#include "os/system_files.hpp"

#include <algorithm>
#include <fstream>
#include <map>

namespace adit::app {
namespace {

namespace fs = std::filesystem;
using devices::Card;
using enum Finding::Level;

constexpr std::string_view nvidia_id = "0x10de";
constexpr std::string_view amd_id = "0x1002";

// The light caches of two epochs took 146 MB on an H100, and a worker's CUDA context 124 MB.
constexpr std::uint64_t rig_bytes = 256ULL << 20;
constexpr std::uint64_t worker_bytes = 128ULL << 20;

std::string remedy_for_unseen(std::string_view vendor, const std::string& driver) {
    if (driver == "vfio-pci") {
        return "it is reserved for a virtual machine, so mine there or give it back to its own driver";
    }
    if (vendor == nvidia_id) {
        return driver == "nvidia"
                   ? "run nvidia-smi. If the card is missing there, check its riser and power and restart; "
                     "otherwise install the driver's CUDA library, or give the container the card"
                   : "install NVIDIA's own driver, 470 or later, and restart";
    }
    return driver == "amdgpu"
               ? "install ROCm or Mesa's rusticl (mesa-opencl-icd); RX 500 and older need rusticl or ROCm 5"
               : "install AMD's firmware, let the amdgpu driver take the card, and read `dmesg | grep "
                 "amdgpu`";
}

bool is_gpu_that_mines(const Card& card) {
    return card.mines() && !card.device.is_cpu;
}

class Checkup {
public:
    Checkup(const rig_file::Settings& settings, const Hardware& hardware)
        : settings_(settings), hardware_(hardware) {}

    std::vector<Finding> run() {
        check_drivers();
        check_plugins();
        for (const Card& card : hardware_.cards) {
            check_card(card);
        }
        check_device_files();
        check_control_rights();
        check_memory();
        check_cache_folder();
        if (const auto mistake = healing_mistake(settings_)) {
            add(problem, "rig file", *mistake, "install the program, or give its whole path");
        }
        return std::move(findings_);
    }

private:
    void add(Finding::Level level, std::string subject, std::string text, std::string remedy = "") {
        findings_.push_back({level, std::move(subject), std::move(text), std::move(remedy)});
    }

    void check_drivers() {
        std::map<std::string, int> cards_by_driver;
        for (const os::BusDevice& device : os::gpus_on_bus(places_.pci_devices)) {
            std::string vendor;
            std::ifstream(places_.pci_devices / device.address / "vendor") >> vendor;
            const auto is_it = [&](const Card& card) { return card.device.pci == device.address; };
            if (std::ranges::any_of(hardware_.cards, is_it)) {
                ++cards_by_driver[device.driver];
            } else if (vendor == nvidia_id || vendor == amd_id) {
                add(warning, "drivers",
                    fmt::format("no plugin sees the {} card at {}, which has {}",
                                vendor == amd_id ? "AMD" : "NVIDIA", device.address,
                                device.driver.empty() ? "no driver" : "the driver " + device.driver),
                    remedy_for_unseen(vendor, device.driver));
            }
        }
        for (const auto& [driver, count] : cards_by_driver) {
            const std::string version = os::driver_version(driver);
            add(ok, "drivers",
                fmt::format("{}{}{} drives {} of the cards", driver, version.empty() ? "" : " ", version,
                            count));
        }
        if (std::ranges::none_of(hardware_.cards, &Card::mines)) {
            add(problem, "drivers", "there is no GPU that can mine",
                "install the driver that hardware.md names for your cards, and see that `lspci` lists them. "
                "A container must be given the cards, as by `docker run --gpus all`");
        }
    }

    void check_plugins() {
        for (const devices::Plugin& plugin : hardware_.plugins) {
            if (!plugin.loaded()) {
                add(warning, "plugins", fmt::format("{}: {}", plugin.path.string(), plugin.problem),
                    "install it again or remove it; only you and root may be able to write to it and its "
                    "folders");
            } else {
                // A plugin for cards that the rig does not have is no fault.
                add(ok, "plugins",
                    fmt::format("{} {} {}", plugin.info.name, plugin.info.version,
                                plugin.problem.empty()
                                    ? fmt::format("sees {} of the devices", plugin.devices.size())
                                    : "is not used: " + plugin.problem));
            }
        }
        if (std::ranges::none_of(hardware_.plugins, &devices::Plugin::loaded)) {
            add(problem, "plugins", "there is none in " + devices::installed_plugin_folder().string(),
                "install Adit again, and keep its lib folder beside its bin folder");
        }
    }

    void check_card(const Card& card) {
        const std::string what =
            fmt::format("{}, {}{}", card.device.name, bytes_text(card.device.memory_bytes),
                        card.device.pci.empty() ? "" : ", at " + card.device.pci);
        if (card.unserved && !card.device.is_cpu) {
            add(problem, card.label, fmt::format("{}, cannot mine: {}", what, joined(card.passed_over, "; ")),
                "install the driver that hardware.md names for this card, or disable it in the rig file");
            return;
        }
        add(ok, card.label,
            card.mines()
                ? fmt::format("{}, through {} ({})", what, card.routes.front().backend, card.device.kernel)
                : what + ", is not asked to mine");
        const std::vector<DagFit> fits =
            card.mines() ? dag_fits(card, hardware_.plugins) : std::vector<DagFit>();
        // A rig file does not say which of the algorithm's coins is mined.
        const bool none_fits =
            std::ranges::all_of(fits, [](const DagFit& fit) { return fit.extent == DagFit::Extent::none; });
        for (const DagFit& fit : fits) {
            const bool is_whole = fit.extent == DagFit::Extent::whole;
            add(is_whole    ? ok
                : none_fits ? problem
                            : warning,
                card.label, fmt::format("the {} DAG {}", fit.coin, fit.text()),
                is_whole ? "" : "mine a coin with a smaller DAG on this card; `adit algorithms` lists them");
        }
    }

    void check_device_files() {
        std::vector<std::string> denied;
        std::error_code absent;
        for (const fs::path& folder : {places_.device_files, places_.device_files / "dri"}) {
            for (const auto& entry : fs::directory_iterator(folder, absent)) {
                const std::string name = entry.path().filename();
                const bool is_for_computing = name == "kfd" || name == "nvidiactl" || name == "nvidia-uvm" ||
                                              name.starts_with("renderD");
                if (is_for_computing && !os::can_read_and_write(entry.path())) {
                    denied.push_back(entry.path());
                }
            }
        }
        std::ranges::sort(denied);
        if (denied.empty()) {
            add(ok, "rights", "no GPU's device file is closed to this user");
        } else {
            add(warning, "rights", "this user may not open " + joined(denied),
                "run `sudo usermod -aG video,render $USER`, and log in again");
        }
    }

    void check_control_rights() {
        std::error_code absent;
        const bool is_wanted = std::ranges::any_of(hardware_.cards, [](const Card& card) {
            return card.mines() && !card.control.changes_nothing();
        });
        if (os::is_root() || os::can_read_and_write(places_.socket)) {
            add(ok, "rights", "this user may set clocks, power limits and fans");
        } else if (is_wanted) {
            add(problem, "rights", "the rig file sets clocks, power limits or fans, and this user may not",
                fs::exists(places_.socket, absent)
                    ? "run `sudo usermod -aG adit $USER`, and log in again"
                    : "start Adit with sudo, or as the service that its package installs");
        } else {
            add(ok, "rights", "this user may mine, but not set clocks, power limits or fans");
        }
    }

    void check_memory() {
        const auto workers =
            static_cast<std::uint64_t>(std::ranges::count_if(hardware_.cards, is_gpu_that_mines));
        const std::uint64_t needed = rig_bytes + workers * worker_bytes;
        const std::uint64_t available = os::available_memory();
        add(available < needed ? warning : ok, "memory",
            fmt::format("{} of RAM are free, and mining needs about {}", bytes_text(available),
                        bytes_text(needed)),
            available < needed ? "stop other programs, such as a desktop or another miner, or add RAM" : "");
    }

    void check_cache_folder() {
        std::error_code failure;
        fs::path folder = os::cache_folder();
        while (folder.has_relative_path() && !fs::exists(folder, failure)) {
            folder = folder.parent_path();
        }
        if (folder.empty() || !os::can_read_and_write(folder)) {
            add(warning, "disk", "Adit cannot write to its cache folder, so each start is slower",
                "set XDG_CACHE_HOME to a folder of your own");
        } else if (const auto room = fs::space(folder, failure).available; room < rig_bytes) {
            add(warning, "disk", fmt::format("only {} are free for Adit's cache", mib_text(room)),
                "free some space, or set XDG_CACHE_HOME to a folder on another disk");
        } else {
            add(ok, "disk", "Adit can write to its cache folder");
        }
    }

    const rig_file::Settings& settings_;
    const Hardware& hardware_;
    const control::Places places_ = control::Places::from_environment();
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check_up(const rig_file::Settings& settings, const Hardware& hardware) {
    return Checkup(settings, hardware).run();
}

}  // namespace adit::app
