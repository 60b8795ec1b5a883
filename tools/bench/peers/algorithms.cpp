// The peers of the device-wide algorithms.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <omp.h>

extern "C" float any_order_sum(const float* values, size_t n) {
    // Several accumulators, since one would wait for each addition.
    constexpr size_t width = 64;
    float sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        float sums[width] = {};
#pragma omp for schedule(static) nowait
        for (size_t row = 0; row < n / width; ++row)
#pragma omp simd
            for (size_t i = 0; i < width; ++i) sums[i] += values[row * width + i];
        for (float part : sums) sum += part;
    }
    for (size_t i = n / width * width; i < n; ++i) sum += values[i];
    return sum;
}

// There is one more part than there are threads: the first is scanned while the others are summed.
extern "C" void exclusive_sum(uint32_t* values, size_t n, bool in_vectors) {
    const auto scan = in_vectors ? scan_in_vectors : scan_singly;
    std::vector<uint32_t> totals(omp_get_max_threads());
#pragma omp parallel
    {
        const size_t thread = omp_get_thread_num(), parts = omp_get_num_threads() + 1;
        const size_t start = n * thread / parts, end = n * (thread + 1) / parts;
        uint32_t total = 0;
        if (thread == 0) total = scan(values, start, end, 0);
        else
            for (size_t i = start; i < end; ++i) total += values[i];
        totals[thread] = total;
#pragma omp barrier
        uint32_t before = 0;
        for (size_t part = 0; part <= thread; ++part) before += totals[part];
        scan(values, end, n * (thread + 2) / parts, before);
    }
}

// Counts, and then copies without a branch on the values.
extern "C" size_t keep_odd(const uint32_t* __restrict values, size_t n, uint32_t* __restrict kept) {
    std::vector<size_t> counts(omp_get_max_threads());
#pragma omp parallel
    {
        const size_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
        const size_t start = n * thread / threads, end = n * (thread + 1) / threads;
        uint32_t count = 0;
        for (size_t i = start; i < end; ++i) count += values[i] & 1;
        counts[thread] = count;
#pragma omp barrier
        size_t place = 0;
        for (size_t earlier = 0; earlier < thread; ++earlier) place += counts[earlier];
        for (size_t i = start, last = place + count; place < last; ++i) {
            kept[place] = values[i];
            place += values[i] & 1;
        }
    }
    size_t total = 0;
    for (size_t count : counts) total += count;
    return total;
}

extern "C" void count_top_bytes(const uint32_t* __restrict values, size_t n, uint32_t* __restrict counts) {
#pragma omp parallel for schedule(static) reduction(+ : counts[ : 256])
    for (size_t i = 0; i < n; ++i) ++counts[values[i] >> 24];
}

// With as many partial sums as keep a core's widest adders busy.
extern "C" float one_thread_sum(const float* values, size_t len) {
    constexpr size_t WIDTH = 64;
    float partial[WIDTH] = {}, sum = 0;
    size_t i = 0;
    for (; i + WIDTH <= len; i += WIDTH)
        for (size_t lane = 0; lane < WIDTH; lane++) partial[lane] += values[i + lane];
    for (; i < len; i++) sum += values[i];
    for (float part : partial) sum += part;
    return sum;
}
