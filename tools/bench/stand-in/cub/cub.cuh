// FOR TESTS ONLY: as much of the CUDA runtime and of CUB as peers/library.cu calls, on the host.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue };
enum cudaMemcpyKind { cudaMemcpyDefault };

inline const char* cudaGetErrorString(cudaError_t) { return "invalid argument"; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaFree(void* memory) { return free(memory), cudaSuccess; }
inline cudaError_t cudaMalloc(void** memory, size_t bytes) {
    return (*memory = malloc(bytes)) ? cudaSuccess : cudaErrorInvalidValue;
}
inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind) {
    return memcpy(to, from, bytes), cudaSuccess;
}

namespace cub {

// Without scratch memory, an algorithm only says how much it needs.
template <class Work> cudaError_t run(void* scratch, size_t& bytes, Work work) {
    if (scratch && bytes < 100) return cudaErrorInvalidValue;
    if (scratch) work();
    bytes = 100;
    return cudaSuccess;
}

struct DeviceScan {
    static cudaError_t ExclusiveSum(void* scratch, size_t& bytes, const unsigned* in, unsigned* out, int n) {
        return run(scratch, bytes, [=] { std::exclusive_scan(in, in + n, out, 0u); });
    }
};

struct DeviceReduce {
    static cudaError_t Sum(void* scratch, size_t& bytes, const float* in, float* out, int n) {
        return run(scratch, bytes, [=] { *out = std::accumulate(in, in + n, 0.0); });
    }
};

struct DeviceRadixSort {
    static cudaError_t SortKeys(void* scratch, size_t& bytes, const unsigned* in, unsigned* out, int n) {
        return run(scratch, bytes, [=] { std::sort(out, std::copy_n(in, n, out)); });
    }
};

} // namespace cub
