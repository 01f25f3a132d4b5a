#include "worker/worker_main.hpp"

#include "worker/device_loop.hpp"
#include "worker/plugin_library.hpp"
#include "worker/survey.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <csignal>
#include <cstdio>

namespace adit::worker {
namespace {

constexpr std::size_t max_log_bytes = 4096;

/// All that a plugin's threads may use, so it lasts until the process ends.
class Worker {
public:
    void serve() {
        os::checked(fcntl(channel_.descriptor(), F_SETFD, FD_CLOEXEC), "find the supervisor");
        const auto command = channel_.receive<Command>();
        if (!command) {
            return;
        }
        if (const auto* request = std::get_if<Survey>(&*command)) {
            survey(load_plugin(request->plugin_path), host(request->cache_folder), *request, channel_);
            return;
        }
        const auto& request = std::get<Open>(*command);
        device_.emplace(load_plugin(request.plugin_path), host(request.cache_folder), request);
        channel_.send(Opened{device_->can_probe()});
        loop_.emplace(*device_, channel_).run();
    }

    void report(const Failure& failure) const { channel_.send(failure); }

private:
    const adit_host& host(const std::string& cache_folder) {
        cache_folder_ = cache_folder;
        host_ = {
            .struct_size = sizeof host_, .context = this, .log = log, .cache_folder = cache_folder_.c_str()};
        return host_;
    }

    static void log(void* self, std::int32_t level, const char* text) {
        static_cast<Worker*>(self)->channel_.send(Log{level, {text, strnlen(text, max_log_bytes)}});
    }

    Channel channel_{os::Descriptor(Channel::worker_descriptor)};
    std::string cache_folder_;
    adit_host host_{};
    std::optional<Device> device_;
    std::optional<DeviceLoop> loop_;
};

}  // namespace

void worker_main() {
    // A worker that is stuck in a driver would never notice that its channel has closed.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "adit-worker");
    Worker worker;
    int exit_code = 1;
    try {
        worker.serve();
        exit_code = 0;
    } catch (const sdk::Error& error) {
        worker.report({error.status(), error.what()});
    } catch (const LoadError& error) {
        worker.report({ADIT_UNSUPPORTED, error.what()});
    } catch (const std::exception& error) {
        worker.report({ADIT_DEVICE_LOST, std::string("an exception escaped: ") + error.what()});
    } catch (...) {
        worker.report({ADIT_DEVICE_LOST, "an exception escaped from the plugin"});
    }
    // Drivers' exit handlers can take seconds, or hang after a fault.
    std::fflush(nullptr);
    _exit(exit_code);
}

}  // namespace adit::worker
