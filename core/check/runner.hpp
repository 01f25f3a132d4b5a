// Runs cases against a plugin file, so that a crash or a hang is a result like any other.
#pragma once

#include "check/cases.hpp"
#include "check/session.hpp"

#include <optional>

namespace adit::check {

enum class Verdict { passed, skipped, failed };

/// How one case ended. Its texts may quote the plugin, so make them printable before showing them.
struct Result {
    std::string name;
    Verdict verdict = Verdict::passed;
    std::string rule;
    std::string finding;  ///< What went wrong, or why the case was skipped.
    double seconds = 0;
    bool ends_the_run = false;  ///< Later cases would only repeat this failure.
};

/// What the plugin says about itself and its devices. If its driver is absent, the result is a pass with no
/// device, and the finding gives the reason.
struct Listing {
    Result result;
    worker::PluginInfo plugin;
    std::vector<worker::DeviceInfo> devices;
};

class Runner {
public:
    /// With a deadline, each case runs in a child, which is forked: the caller must have no other thread.
    /// Without one, cases run in this process.
    Runner(std::string file, std::optional<std::chrono::seconds> deadline)
        : file_(std::move(file)), deadline_(deadline) {}

    Listing list() const;
    Result run(const Case& tested, const worker::DeviceInfo& device, const Options& options) const;

private:
    using Body = std::function<void(const Trace&)>;

    Result attempt(const char* name, const char* rule, const Body& body) const;

    std::string file_;
    std::optional<std::chrono::seconds> deadline_;
};

/// Lists the whole suite. A case comes after those whose rules it relies on, so the first failure is the
/// cause.
std::vector<Case> all_cases();

}  // namespace adit::check
