#include "app/commands.hpp"
#include "app/json.hpp"
#include "app/settings.hpp"
#include "pow/hex.hpp"
#include "pow/proof.hpp"

namespace adit::app {

int hash(const Flags& flags) {
    const pow::Algorithm algorithm = *load_offline_settings(flags).algorithm;
    const std::uint64_t block = block_of(flags);
    const pow::Epoch epoch = epoch_of(algorithm, block);
    const auto header = pow::parse_hash(flags.header);
    if (!header) {
        throw rig::Error("--header takes 64 hex digits");
    }
    const auto nonce = pow::parse_hex_number(flags.nonce);
    if (!nonce) {
        throw rig::Error("--nonce takes 1 to 16 hex digits");
    }

    std::vector<pow::Hash512> light_cache(pow::light_cache_items(epoch));
    pow::build_light_cache(light_cache, pow::seed_of(epoch));
    const pow::HashResult result =
        pow::hash(algorithm, {light_cache, pow::dataset_pages(epoch), epoch.parents}, *header, block, *nonce);

    const std::string mix_hash = pow::to_hex(result.mix_hash);
    const std::string final_hash = pow::to_hex(result.final_hash);
    if (flags.json) {
        print_json({{"mix_hash", mix_hash}, {"final_hash", final_hash}});
    } else {
        fmt::print("mix_hash    {}\nfinal_hash  {}\n", mix_hash, final_hash);
    }
    return exit_success;
}

}  // namespace adit::app
