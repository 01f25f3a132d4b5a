#include "control/places.hpp"

#include "os/nvml_api.hpp"
#include "os/paths.hpp"

#include <cstdlib>

namespace adit::control {

Places Places::from_environment() {
    if (const char* root = std::getenv("ADIT_CONTROL_ROOT")) {
        return below(root);
    }
    Places places = below("/");
    places.nvml = os::nvml_library;
    const std::filesystem::path runtime = os::runtime_folder();
    places.notes = runtime.empty() ? runtime : runtime / places.notes.filename();
    return places;
}

Places Places::below(const std::filesystem::path& root) {
    // An empty or relative root must not turn into the system's, or into a name that the loader searches for.
    const std::filesystem::path top =
        root.is_absolute() ? root : std::filesystem::current_path() / "." / root;
    return {.pci_devices = top / "sys/bus/pci/devices",
            .device_files = top / "dev",
            .nvml = top / os::nvml_library,
            .notes = top / "run/adit-control",
            .socket = top / "run/adit-control.socket"};
}

}  // namespace adit::control
