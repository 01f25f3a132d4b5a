#include "benchmarks/table.hpp"

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include <algorithm>
#include <cstdio>

namespace adit::benchmark {

double median(std::vector<double> samples) {
    std::ranges::sort(samples);
    return (samples.at((samples.size() - 1) / 2) + samples.at(samples.size() / 2)) / 2;
}

void Table::add(const std::string& measure, const std::string& subject, const std::string& unit,
                std::vector<double> samples) {
    std::printf("%-30s %-38s %9.5g %s", measure.c_str(), subject.c_str(), median(samples), unit.c_str());
    if (samples.size() > 1) {
        const auto [least, most] = std::ranges::minmax(samples);
        std::printf(" (%.5g to %.5g in %zu)", least, most, samples.size());
    }
    std::puts("");
    std::fflush(stdout);
    rows_.push_back({{"measure", measure},
                     {"subject", subject},
                     {"unit", unit},
                     {"median", median(samples)},
                     {"samples", boost::json::array(samples.begin(), samples.end())}});
}

void Table::attempt(const std::string& subject, const std::function<void()>& measure) {
    try {
        measure();
    } catch (const std::exception& failure) {
        std::printf("%-30s %-38s %s\n", "FAILED", subject.c_str(), failure.what());
        rows_.push_back({{"subject", subject}, {"error", failure.what()}});
        has_failures_ = true;
    }
}

}  // namespace adit::benchmark
