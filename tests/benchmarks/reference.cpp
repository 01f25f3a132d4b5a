// The supervisor's own hashing, on one core.
#include "benchmarks/groups.hpp"
#include "pow/epoch.hpp"
#include "pow/proof.hpp"
#include "worker/shared_memory.hpp"

namespace adit::benchmark {

void measure_reference(const Plan& plan, Table& table) {
    const pow::Epoch epoch = pow::epoch_of_block(pow::Algorithm::ethash, ethash_block).value();
    const std::size_t items = pow::light_cache_items(epoch);
    std::shared_ptr<const worker::SharedMemory> memory;
    std::vector<double> builds(plan.repeats);
    for (double& seconds : builds) {
        seconds = seconds_for([&] {
            memory = worker::SharedMemory::create(
                items * sizeof(pow::Hash512), [&](std::span<std::uint8_t> bytes) {
                    pow::build_light_cache({reinterpret_cast<pow::Hash512*>(bytes.data()), items},
                                           pow::seed_of(epoch));
                });
        });
    }
    table.add("light cache", "epoch 430", "s", builds);

    const pow::LightDataset dataset{{reinterpret_cast<const pow::Hash512*>(memory->bytes().data()), items},
                                    pow::dataset_pages(epoch),
                                    epoch.parents};
    std::uint64_t nonce = 0;
    for (const std::size_t at_once : {std::size_t{1}, pow::attempts_at_once}) {
        std::vector<double> milliseconds(21);
        for (double& each : milliseconds) {
            std::vector<pow::Attempt> attempts(at_once);
            for (pow::Attempt& attempt : attempts) {
                attempt.nonce = ++nonce;
            }
            each = 1e3 / static_cast<double>(at_once) *
                   seconds_for([&] { pow::hash_many(pow::Algorithm::ethash, dataset, attempts); });
        }
        table.add("verifying a share", "epoch 430, " + std::to_string(at_once) + " at once", "ms",
                  milliseconds);
    }

    // Far more hints are made than are used, so that the processor's caches have lost what the first ones
    // read.
    std::vector<pow::Reads> hints(200);
    const auto verify = [&](std::size_t i) {
        pow::hash_with_hint(pow::Algorithm::ethash, dataset, {.header = {1}, .nonce = i}, hints[i]);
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
