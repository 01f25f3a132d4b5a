// The two network calls that Asio does not offer in a usable form.
#pragma once

#include <string>
#include <vector>

namespace adit::os {

struct LookupResult {
    std::vector<std::string> addresses;  ///< Numeric, in order of preference.
    std::string error;                   ///< The resolver's own words, if there is no address.
};

/// Asks the system's resolver for a host's addresses. It blocks, and cannot be interrupted.
LookupResult look_up_host(const std::string& host);

/// Makes a TCP socket send small writes at once, and send keep-alive probes. The probes hold a NAT's entry
/// open, and find a dead peer within a minute.
void tune_tcp_socket(int descriptor);

}  // namespace adit::os
