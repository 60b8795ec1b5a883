// What both peers' scans do to one part of an array. Which loop is faster depends on the processor.

#include <cstddef>
#include <cstdint>

namespace {

uint32_t scan_singly(uint32_t* values, size_t start, size_t end, uint32_t sum) {
    for (size_t i = start; i < end; ++i) {
        const uint32_t value = values[i];
        values[i] = sum;
        sum += value;
    }
    return sum;
}

uint32_t scan_in_vectors(uint32_t* values, size_t start, size_t end, uint32_t sum) {
#pragma omp simd reduction(inscan, + : sum)
    for (size_t i = start; i < end; ++i) {
        sum += values[i];
#pragma omp scan inclusive(sum)
        values[i] = sum - values[i];
    }
    return sum;
}

}  // namespace
