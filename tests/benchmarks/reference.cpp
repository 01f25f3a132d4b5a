// The supervisor's own hashing, on one core.
#include "algorithms/algorithm.hpp"
#include "algorithms/epoch.hpp"
#include "benchmarks/groups.hpp"
#include "os/memory.hpp"

namespace adit::benchmark {

void measure_reference(const Plan& plan, Table& table) {
    const algorithms::Epoch epoch =
        algorithms::epoch_of_block(algorithms::Algorithm("ethash").epochs(), ethash_block).value();
    const std::size_t items = algorithms::light_cache_items(epoch);
    std::shared_ptr<const os::SharedMemory> memory;
    std::vector<double> builds(plan.repeats);
    for (double& seconds : builds) {
        seconds = seconds_for([&] {
            memory = os::SharedMemory::create(items * sizeof(Hash512), [&](std::span<std::uint8_t> bytes) {
                algorithms::build_light_cache({reinterpret_cast<Hash512*>(bytes.data()), items},
                                              algorithms::seed_of(epoch));
            });
        });
    }
    table.add("light cache", "epoch 430", "s", builds);

    const algorithms::LightDataset dataset{{reinterpret_cast<const Hash512*>(memory->bytes().data()), items},
                                           algorithms::dataset_pages(epoch),
                                           epoch.parents};
    std::uint64_t nonce = 0;
    for (const std::size_t at_once : {std::size_t{1}, algorithms::attempts_at_once}) {
        std::vector<double> milliseconds(21);
        for (double& each : milliseconds) {
            std::vector<algorithms::Attempt> attempts(at_once);
            for (algorithms::Attempt& attempt : attempts) {
                attempt.nonce = ++nonce;
            }
            each = 1e3 / static_cast<double>(at_once) * seconds_for([&] {
                       algorithms::Algorithm("ethash").hash_function().hash_many(dataset, attempts);
                   });
        }
        table.add("verifying a share", "epoch 430, " + std::to_string(at_once) + " at once", "ms",
                  milliseconds);
    }

    // Far more hints are made than are used, so that the processor's caches have lost what the first ones
    // read.
    std::vector<algorithms::Reads> hints(200);
    const auto verify = [&](std::size_t i) {
        algorithms::Algorithm("ethash").hash_function().hash_with_hint(dataset, {.header = {1}, .nonce = i},
                                                                       hints[i]);
    };
    for (std::size_t i = 0; i < hints.size(); ++i) {
        verify(i);
    }
    std::vector<double> milliseconds(21);
    for (std::size_t i = 0; i < milliseconds.size(); ++i) {
        milliseconds[i] = 1e3 * seconds_for([&] { verify(i); });
    }
    table.add("verifying a share", "epoch 430, 1 with its hint", "ms", milliseconds);
}

}  // namespace adit::benchmark
