#include "monitor/service_notifier.hpp"

#include "net/event_loop.hpp"
#include "support/descriptor.hpp"
#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

namespace adit::test {
namespace {

using namespace std::chrono_literals;

TEST(ServiceNotifier, SaysReadyFeedsTheWatchdogFromTheLoopAndSaysStopping) {
    const ScratchFolder folder;
    const std::string path = folder.path() / "notify";
    for (const std::string& name : {path, "@" + path}) {
        sockaddr_un address{.sun_family = AF_UNIX};
        path.copy(&address.sun_path[name == path ? 0 : 1], sizeof address.sun_path - 2);
        const Descriptor manager(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0));
        checked(bind(manager.get(), reinterpret_cast<sockaddr*>(&address),
                     static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size())),
                "bind");
        const auto next = [&] {
            std::string message(64, '\0');
            message.resize(std::max<ssize_t>(recv(manager.get(), message.data(), message.size(), 0), 0));
            return message;
        };
        setenv("NOTIFY_SOCKET", name.c_str(), 1);
        setenv("WATCHDOG_USEC", "30000", 1);
        setenv("WATCHDOG_PID", std::to_string(getpid()).c_str(), 1);
        net::EventLoop loop;
        {
            const monitor::ServiceNotifier notifier(loop);
            EXPECT_EQ(next(), "READY=1");
            std::this_thread::sleep_for(50ms);
            EXPECT_EQ(next(), "");
            net::DescriptorWatch arrivals(loop, manager.get());
            for (int count = 0; count < 2; ++count) {
                arrivals.when_readable([&] { loop.stop(); });
                loop.run();
                EXPECT_EQ(next(), "WATCHDOG=1");
            }
            while (!next().empty()) {
            }
        }
        EXPECT_EQ(next(), "STOPPING=1");
    }
    unsetenv("NOTIFY_SOCKET");
}

}  // namespace
}  // namespace adit::test
