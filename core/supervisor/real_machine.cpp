#include "supervisor/real_machine.hpp"

#include "farm/random.hpp"
#include "supervisor/folders.hpp"
#include "supervisor/worker_link.hpp"

#include <thread>

namespace adit::supervisor {
namespace {

/// A light cache that is needed now must not queue behind those for the next epoch or for another group.
constexpr std::size_t epoch_maker_threads = 4;
/// A reload must not queue behind a search for cards that a plugin holds up.
constexpr std::size_t surveyor_threads = 2;

}  // namespace

RealMachine::RealMachine(net::EventLoop& loop)
    : loop_(loop),
      network_(loop),
      healing_command_(loop),
      verifiers_(loop, std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U)),
      epoch_makers_(loop, epoch_maker_threads),
      surveyors_(loop, surveyor_threads) {}

std::uint64_t RealMachine::random_seed() {
    return farm::random_seed();
}

std::unique_ptr<WorkerLink> RealMachine::start_worker(const Route& route, WorkerLink::Handlers handlers) {
    worker::Open open = route.open;
    // An upgrade may have removed the file or its folder. The one that the survey saw is still held open.
    if (route.held_file && !why_refused(open.plugin_path).empty()) {
        open.plugin_path = path_for_children(*route.held_file);
    }
    auto link = std::make_unique<ProcessLink>(loop_, std::move(handlers));
    link->send(std::move(open));
    return link;
}

void RealMachine::make_epoch(const EpochOrder& order, std::uint64_t disk_limit_bytes, std::stop_token stop,
                             EpochHandler handler) {
    epoch_makers_.run([=, this, folder = user_light_caches(disk_limit_bytes)] {
        std::shared_ptr<const EpochData> data;
        std::string failure;
        try {
            data = make_epoch_data(order, folder, stop);
        } catch (const std::exception& cause) {
            failure = cause.what();
        }
        return [=, this] {
            if (!stop.stop_requested()) {
                handler(data, failure);
            }
            if (data) {
                epoch_makers_.run([data, folder, stop_all = stop_.get_token()] {
                    data->keep_in(folder, stop_all);
                    return [] {};
                });
            }
        };
    });
}

void RealMachine::survey(const std::vector<std::filesystem::path>& named_folders, const SurveyScope& scope,
                         SurveyHandler handler) {
    surveyors_.run([=, stop = stop_.get_token()]() -> Background::Sequel {
        try {
            return [handler, plugins = survey_plugins(named_folders, scope, stop)] { handler(plugins, ""); };
        } catch (const std::exception& cause) {
            return [handler, failure = std::string(cause.what())] { handler({}, failure); };
        }
    });
}

}  // namespace adit::supervisor
