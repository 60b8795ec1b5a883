// The peers of the device-wide algorithms, with oneTBB.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <execution>
#include <functional>

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_scan.h>
#include <tbb/parallel_sort.h>

namespace {

using Range = tbb::blocked_range<size_t>;
constexpr size_t grain = 1 << 14;

}  // namespace

extern "C" void sort_32(uint32_t* keys, size_t n) { tbb::parallel_sort(keys, keys + n); }
extern "C" void sort_64(uint64_t* keys, size_t n) { tbb::parallel_sort(keys, keys + n); }

// oneTBB's stable sort is the one behind the standard library's parallel algorithms.
extern "C" void stable_sort_32(uint32_t* keys, size_t n) { std::stable_sort(std::execution::par, keys, keys + n); }
extern "C" void stable_sort_64(uint64_t* keys, size_t n) { std::stable_sort(std::execution::par, keys, keys + n); }

extern "C" void exclusive_sum(uint32_t* values, size_t n, bool in_vectors) {
    const auto scan = [=](const Range& range, uint32_t sum, bool is_final) {
        const size_t start = range.begin(), end = range.end();
        if (is_final) return (in_vectors ? scan_in_vectors : scan_singly)(values, start, end, sum);
        for (size_t i = start; i < end; ++i) sum += values[i];
        return sum;
    };
    tbb::parallel_scan(Range(0, n, grain), uint32_t{0}, scan, std::plus<>());
}

// Copies without a branch on the values. It stops at a range's last odd one, so that it never
// writes to a place of the next range.
extern "C" size_t keep_odd(const uint32_t* values, size_t n, uint32_t* kept) {
    const auto scan = [=](const Range& range, size_t place, bool is_final) {
        size_t start = range.begin(), end = range.end();
        if (!is_final) {
            uint32_t count = 0;
            for (size_t i = start; i < end; ++i) count += values[i] & 1;
            return place + count;
        }
        while (end > start && !(values[end - 1] & 1)) --end;
        for (size_t i = start; i < end; ++i) {
            const uint32_t value = values[i];
            kept[place] = value;
            place += value & 1;
        }
        return place;
    };
    return tbb::parallel_scan(Range(0, n, grain), size_t{0}, scan, std::plus<>());
}

extern "C" void count_top_bytes(const uint32_t* values, size_t n, uint32_t* counts) {
    using Counts = std::array<uint32_t, 256>;
    const auto count = [values](const Range& range, Counts seen) {
        for (size_t i = range.begin(), end = range.end(); i < end; ++i) ++seen[values[i] >> 24];
        return seen;
    };
    const auto add = [](Counts sums, const Counts& more) {
        for (size_t bin = 0; bin < sums.size(); ++bin) sums[bin] += more[bin];
        return sums;
    };
    const Counts all = tbb::parallel_reduce(Range(0, n, grain), Counts{}, count, add);
    std::copy(all.begin(), all.end(), counts);
}
