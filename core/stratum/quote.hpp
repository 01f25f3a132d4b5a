#pragma once

#include <string>
#include <string_view>

namespace adit::stratum {

/// A pool's words, cut short and with the password masked, since some pools echo a request that they refuse.
std::string quote_pool(std::string_view words, std::string_view password);

}  // namespace adit::stratum
