// The peers on a GPU, for CUDA and HIP alike. They check no index and may sum in any order. Each
// `fmaf` is one that nvcc would make by itself.

struct Size {
    unsigned n, unused;
};

#define THREADS 256
#define PARAMETERS \
    float *__restrict__ out, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ scratch
#define PEER(name) static __device__ __forceinline__ void name(unsigned n, PARAMETERS)

// A source has one kernel, so that the compiler's figures are that kernel's.
#define ENTRY(name)                                                                      \
    extern "C" __global__ void __launch_bounds__(THREADS) peer(Size size, PARAMETERS) { \
        name(size.n, out, a, b, scratch);                                                \
    }

struct alignas(16) Four {
    float at[4];
};

// A thread takes four elements, of which n is a multiple.
#define ELEMENTWISE(name, value)                                     \
    PEER(name) {                                                     \
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;    \
        if (i >= n / 4) return;                                      \
        const Four x = ((const Four*)a)[i], y = SECOND;              \
        Four z;                                                      \
        for (int k = 0; k < 4; ++k) z.at[k] = value;                 \
        ((Four*)out)[i] = z;                                         \
    }

#define SECOND x
ELEMENTWISE(peer_copy, y.at[k])
ELEMENTWISE(peer_mul, 0.4f * y.at[k])
#undef SECOND
#define SECOND ((const Four*)b)[i]
ELEMENTWISE(peer_add, x.at[k] + y.at[k])
ELEMENTWISE(peer_triad, fmaf(0.4f, y.at[k], x.at[k]))

static __device__ __forceinline__ void store_block_total(float own, float* total) {
    __shared__ float sums[THREADS];
    sums[threadIdx.x] = own;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0) *total = sums[0];
}

// A block sums this many products, of which n is a multiple.
#define DOT_BLOCK (128 * THREADS)

PEER(peer_dot) {
    const unsigned first = blockIdx.x * DOT_BLOCK + threadIdx.x;
    a += first, b += first;
    float sum = 0;
#pragma unroll 8
    for (int i = 0; i < DOT_BLOCK; i += THREADS) sum = fmaf(a[i], b[i], sum);
    store_block_total(sum, scratch + blockIdx.x);
}

PEER(peer_dot_total) {
    float sum = 0;
    for (unsigned i = threadIdx.x; i < n / DOT_BLOCK; i += THREADS) sum += scratch[i];
    store_block_total(sum, out);
}

// A block makes one row.
PEER(peer_stencil) {
    const int pitch = n + 2;
    const float* centre = a + (blockIdx.x + 1) * pitch + 1;
    float* row = out + blockIdx.x * n;
    for (int x = threadIdx.x; x < (int)n; x += THREADS)
        row[x] = 0.2f * (centre[x - pitch] + centre[x - 1] + centre[x] + centre[x + 1] + centre[x + pitch]);
}

// A block makes a tile of 64 x 64, 16 terms at a time, and each thread keeps 4 x 4 sums in registers.
PEER(peer_matmul) {
    __shared__ Four a_tile[64][4], b_tile[16][16];
    const unsigned t = threadIdx.x, x = t % 16, y = t / 16;
    const unsigned top = blockIdx.x / (n / 64) * 64, left = blockIdx.x % (n / 64) * 64;
    Four sums[4] = {};
    for (unsigned depth = 0; depth < n; depth += 16) {
        a_tile[t / 4][t % 4] = *(const Four*)(a + ((top + t / 4) * n + depth + t % 4 * 4));
        b_tile[y][x] = *(const Four*)(b + ((depth + y) * n + left + 4 * x));
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; ++k)
            for (int r = 0; r < 4; ++r)
                for (int c = 0; c < 4; ++c)
                    sums[r].at[c] = fmaf(a_tile[4 * y + r][k / 4].at[k % 4], b_tile[k][x].at[c], sums[r].at[c]);
        __syncthreads();
    }
    for (int r = 0; r < 4; ++r) *(Four*)(out + ((top + 4 * y + r) * n + left + 4 * x)) = sums[r];
}

// A thread has one body, and the others pass through shared memory. n is a multiple of THREADS.
PEER(peer_nbody) {
    __shared__ Four tile[THREADS];
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;
    const float x = a[i], y = a[n + i], z = a[2 * n + i];
    float ax = 0, ay = 0, az = 0;
    for (unsigned j = threadIdx.x; j < n; j += THREADS) {
        tile[threadIdx.x] = Four{{a[j], a[n + j], a[2 * n + j], b[j]}};
        __syncthreads();
#pragma unroll 4
        for (int k = 0; k < THREADS; ++k) {
            const Four other = tile[k];
            const float dx = other.at[0] - x, dy = other.at[1] - y, dz = other.at[2] - z;
            const float squared = fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, 0.01f)));
            const float pull = other.at[3] / (squared * sqrtf(squared));
            ax = fmaf(pull, dx, ax), ay = fmaf(pull, dy, ay), az = fmaf(pull, dz, az);
        }
        __syncthreads();
    }
    out[3 * i] = ax, out[3 * i + 1] = ay, out[3 * i + 2] = az;
}
