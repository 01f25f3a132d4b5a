// Any text is either refused without being quoted, or gives an address that is safe to use and to show.
#include "base/text.hpp"
#include "pools/url.hpp"
#include "pools/wallet.hpp"
#include "require.hpp"

#include <algorithm>

using namespace adit::pools;
using adit::fuzz::require;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    PoolUrl url;
    try {
        url = parse_pool_url({data, size});
    } catch (const UrlError& error) {
        require(std::string_view{error.what()}.find("hunter22") == std::string_view::npos,
                "an error quotes nothing");
        return 0;
    }
    require(wallet_mistake(url).value_or("").find("hunter22") == std::string::npos,
            "a mistake quotes nothing");
    require(!url.host.empty() && url.port != 0, "there is a host and a port");
    require(
        std::ranges::none_of(url.user + url.worker + url.password + url.host + url.path, adit::is_control),
        "no field holds a control character");
    require(url.protocol != Protocol::getwork || url.path.find(' ') == std::string::npos,
            "an HTTP path holds no space");
    require(parse_pool_url(display_name(url)) == PoolUrl{.scheme = url.scheme,
                                                         .protocol = url.protocol,
                                                         .tls = url.tls,
                                                         .host = url.host,
                                                         .port = url.port},
            "the display name is the same address without the login");
    return 0;
}
