// The figures of a run.
#pragma once

#include <boost/json/array.hpp>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace adit::benchmark {

class Table {
public:
    /// Prints the row at once: the samples' median, and their range if there are several.
    void add(const std::string& measure, const std::string& subject, const std::string& unit,
             std::vector<double> samples);

    /// Runs some measurements. If they throw, that is a row too, and the others go on.
    void attempt(const std::string& subject, const std::function<void()>& measure);

    bool has_failures() const { return has_failures_; }
    const boost::json::array& rows() const { return rows_; }

private:
    boost::json::array rows_;
    bool has_failures_ = false;
};

double median(std::vector<double> samples);

template <class Action>
double seconds_for(Action action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline void require(bool holds, const std::string& failure) {
    if (!holds) {
        throw std::runtime_error(failure);
    }
}

}  // namespace adit::benchmark
