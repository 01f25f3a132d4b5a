#include "base/hash.hpp"
#include "algorithms/algorithm.hpp"
#include "algorithms/work.hpp"
#include "app/commands.hpp"
#include "app/json.hpp"
#include "app/settings.hpp"

namespace adit::app {

int hash(const Flags& flags) {
    const algorithms::Algorithm algorithm = *load_offline_settings(flags).algorithm;
    const std::uint64_t block = block_of(flags);
    const algorithms::Epoch epoch = epoch_of(algorithm, block);
    const algorithms::HashFunction& function = algorithm.hash_function();
    const auto header = parse_hex_bytes(flags.header);
    if (!header || header->size() != function.header_bytes()) {
        throw rig_file::Error(fmt::format("--header takes {} hex digits", 2 * function.header_bytes()));
    }
    const auto nonce = parse_hex_number(flags.nonce);
    if (!nonce) {
        throw rig_file::Error("--nonce takes 1 to 16 hex digits");
    }

    std::vector<Hash512> light_cache(algorithms::light_cache_items(epoch));
    if (!light_cache.empty()) {
        algorithms::build_light_cache(light_cache, algorithms::seed_of(epoch));
    }
    algorithms::Work work;
    work.height = block;
    work.set_header(*header);
    const algorithms::HashResult result =
        function.hash(algorithms::light_dataset(epoch, light_cache), work.attempt(*nonce));

    const std::string mix_hash = to_hex(result.mix_hash);
    const std::string final_hash = to_hex(result.final_hash);
    print_results(flags.json, {{"mix_hash", mix_hash}, {"final_hash", final_hash}},
                  fmt::format("mix_hash    {}\nfinal_hash  {}\n", mix_hash, final_hash));
    return exit_success;
}

}  // namespace adit::app
