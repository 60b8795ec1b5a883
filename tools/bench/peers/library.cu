// The peers that are host code: NVIDIA's own copy, and CUB. Each function waits for its work, and
// returns null or the text of an error.

#include <cub/cub.cuh>

static const char* finish(cudaError_t status) {
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

// Calls an algorithm with scratch memory that is kept, so that only its first call allocates.
template <class Algorithm> static const char* with_scratch(Algorithm algorithm) {
    static void* scratch;
    static size_t capacity;
    size_t bytes = 0;
    cudaError_t status = algorithm(nullptr, bytes);
    if (status == cudaSuccess && bytes > capacity) {
        cudaFree(scratch);
        scratch = nullptr;
        status = cudaMalloc(&scratch, bytes);
        capacity = status == cudaSuccess ? bytes : 0;
    }
    return finish(status == cudaSuccess ? algorithm(scratch, bytes) : status);
}

extern "C" {

const char* peer_allocate(void** memory, size_t bytes) { return finish(cudaMalloc(memory, bytes)); }

const char* peer_free(void* memory) { return finish(cudaFree(memory)); }

// Either address may be the host's.
const char* peer_copy(void* to, const void* from, size_t bytes) {
    return finish(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

// The algorithms all have one signature: n words of input, n of output, and n to spare.

// Sums the output in place, as isokern does.
const char* peer_scan(const unsigned*, unsigned* out, unsigned*, int n) {
    return with_scratch([=](void* scratch, size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, out, out, n);
    });
}

const char* peer_sum(const float* in, float* out, float*, int n) {
    return with_scratch([=](void* scratch, size_t& bytes) { return cub::DeviceReduce::Sum(scratch, bytes, in, out, n); });
}

// isokern sorts in place, so both sides start with a copy.
const char* peer_sort(const unsigned* in, unsigned* out, unsigned* spare, int n) {
    if (const char* error = peer_copy(spare, in, n * sizeof *in)) return error;
    const unsigned* unsorted = spare;
    return with_scratch([=](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, unsorted, out, n);
    });
}
}
