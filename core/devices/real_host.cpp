#include "devices/real_host.hpp"

#include "devices/folders.hpp"
#include "devices/worker_link.hpp"

namespace adit::devices {
namespace {

/// A reload must not queue behind a search for cards that a plugin holds up.
constexpr std::size_t surveyor_threads = 2;

}  // namespace

RealHost::RealHost(net::EventLoop& loop)
    : loop_(loop), healing_command_(loop), surveyors_(loop, surveyor_threads) {}

std::unique_ptr<WorkerLink> RealHost::start_worker(const Route& route, WorkerLink::Handlers handlers) {
    worker::Open open = route.open;
    // An upgrade may have removed the file or its folder. The one that the survey saw is still held open.
    if (route.held_file && !why_refused(open.plugin_path).empty()) {
        open.plugin_path = path_for_children(*route.held_file);
    }
    auto link = std::make_unique<ProcessLink>(loop_, std::move(handlers));
    link->send(std::move(open));
    return link;
}

void RealHost::survey(const std::vector<std::filesystem::path>& named_folders, const SurveyScope& scope,
                      SurveyHandler handler) {
    surveyors_.run([=, stop = stop_.get_token()]() -> net::Background::Sequel {
        try {
            return [handler, plugins = survey_plugins(named_folders, scope, stop)] { handler(plugins, ""); };
        } catch (const std::exception& cause) {
            return [handler, failure = std::string(cause.what())] { handler({}, failure); };
        }
    });
}

}  // namespace adit::devices
