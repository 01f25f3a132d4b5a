#include "monitor/api_server.hpp"

#include "base/log.hpp"
#include "monitor/ethminer_rpc.hpp"
#include "monitor/routes.hpp"
#include "os/host_name.hpp"
#include "pools/url.hpp"

namespace adit::monitor {
namespace {

Gate gate_for(rig_file::Api settings) {
    settings.hosts.push_back(settings.bind->host);
    return {std::move(settings.token), os::host_name(), settings.hosts};
}

}  // namespace

struct ApiServer::Impl {
    Impl(net::EventLoop& loop, const rig_file::Api& settings, mining::RigControl& watched)
        : rig(watched),
          gate(gate_for(settings)),
          timer(loop),
          server(loop, settings.bind->host, settings.bind->port,
                 {[this](const auto& request, const auto& respond) {
                      answer_http_request(request, gate, rig, history, respond);
                  },
                  [this](std::string_view line) { return answer_ethminer_call(line, rig); }}) {}

    void schedule_sample() {
        timer.start(std::chrono::seconds(1), [this] {
            history.add(rig.snapshot());
            schedule_sample();
        });
    }

    mining::RigControl& rig;
    Gate gate;
    History history;
    Timer timer;
    net::RequestServer server;
};

ApiServer::ApiServer(net::EventLoop& loop, const rig_file::Api& settings, mining::RigControl& rig)
    : impl_(std::make_unique<Impl>(loop, settings, rig)) {
    impl_->schedule_sample();
    log::info("the dashboard and API are at http://{}/ ({}, {})",
              pools::authority(settings.bind->host, port()),
              impl_->server.is_loopback() ? "for this machine only" : "open to the network",
              settings.token.empty() ? "read-only" : "commands need the token");
}

ApiServer::~ApiServer() = default;

std::uint16_t ApiServer::port() const {
    return impl_->server.port();
}

}  // namespace adit::monitor
