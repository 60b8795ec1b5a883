// The peers on the CPU. Each may fuse operations and sum in any order.

#include <cmath>
#include <cstddef>

#define PEER(name)                                                          \
    extern "C" void name(float* __restrict out, const float* __restrict a, \
                         const float* __restrict b, size_t n)

#define ELEMENTWISE(name, value)                       \
    PEER(name) {                                       \
        _Pragma("omp parallel for schedule(static)")   \
        for (size_t i = 0; i < n; ++i) out[i] = value; \
    }

constexpr float scalar = 0.4f;

ELEMENTWISE(peer_copy, a[i])
ELEMENTWISE(peer_mul, scalar * a[i])
ELEMENTWISE(peer_add, a[i] + b[i])
ELEMENTWISE(peer_triad, a[i] + scalar * b[i])

ELEMENTWISE(peer_exp, expf(a[i]))
ELEMENTWISE(peer_ln, logf(a[i]))
ELEMENTWISE(peer_sin, sinf(a[i]))
ELEMENTWISE(peer_atan2, atan2f(a[i], b[i]))

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#if __GLIBC_PREREQ(2, 35)
// glibc declares its vector functions only under -ffast-math, which would also flush denormals in
// the whole process.
#define VECTOR(name) __asm__(name) __attribute__((simd("notinbranch"), const, nothrow))
extern "C" {
float vector_exp(float) VECTOR("expf");
float vector_ln(float) VECTOR("logf");
float vector_sin(float) VECTOR("sinf");
float vector_atan2(float, float) VECTOR("atan2f");
}

ELEMENTWISE(peer_vector_exp, vector_exp(a[i]))
ELEMENTWISE(peer_vector_ln, vector_ln(a[i]))
ELEMENTWISE(peer_vector_sin, vector_sin(a[i]))
ELEMENTWISE(peer_vector_atan2, vector_atan2(a[i], b[i]))
#endif
#endif

PEER(peer_dot) {
    constexpr size_t lanes = 32;
    float sums[lanes] = {};
#pragma omp parallel for schedule(static) reduction(+ : sums)
    for (size_t start = 0; start < n; start += 4096) {
        float partial[lanes] = {};
        for (size_t i = start; i < start + 4096; i += lanes)
            for (size_t lane = 0; lane < lanes; ++lane) partial[lane] += a[i + lane] * b[i + lane];
        for (size_t lane = 0; lane < lanes; ++lane) sums[lane] += partial[lane];
    }
    *out = 0;
    for (float sum : sums) *out += sum;
}

PEER(peer_stencil) {
    const size_t pitch = n + 2;
#pragma omp parallel for schedule(static)
    for (size_t y = 0; y < n; ++y) {
        const float* centre = a + (y + 1) * pitch + 1;
        for (size_t x = 0; x < n; ++x)
            out[y * n + x] = 0.2f * (centre[x - pitch] + centre[x - 1] + centre[x] + centre[x + 1] +
                                     centre[x + pitch]);
    }
}

// A packed panel of B stays in the first-level cache, and 4 x 2 vectors of sums stay in registers.
PEER(peer_matmul) {
#ifdef __AVX512F__
    constexpr size_t lanes = 16;
#else
    constexpr size_t lanes = 8;
#endif
    typedef float Vector __attribute__((vector_size(4 * lanes), aligned(4)));
#pragma omp parallel for schedule(static)
    for (size_t column = 0; column < n; column += 2 * lanes) {
        alignas(64) Vector panel[n][2];
        for (size_t k = 0; k < n; ++k)
            for (size_t half = 0; half < 2; ++half)
                panel[k][half] = *reinterpret_cast<const Vector*>(b + k * n + column + lanes * half);
        for (size_t row = 0; row < n; row += 4) {
            Vector sums[4][2] = {};
            for (size_t k = 0; k < n; ++k)
                for (size_t r = 0; r < 4; ++r)
                    for (size_t half = 0; half < 2; ++half)
                        sums[r][half] += a[(row + r) * n + k] * panel[k][half];
            for (size_t r = 0; r < 4; ++r)
                for (size_t half = 0; half < 2; ++half)
                    *reinterpret_cast<Vector*>(out + (row + r) * n + column + lanes * half) = sums[r][half];
        }
    }
}

PEER(peer_nbody) {
    constexpr size_t lanes = 16;
    const float *x = a, *y = a + n, *z = a + 2 * n, *mass = b;
#pragma omp parallel for schedule(static)
    for (size_t first = 0; first < n; first += lanes) {
        float sums[3][lanes] = {};
        for (size_t j = 0; j < n; ++j) {
#pragma omp simd
            for (size_t i = 0; i < lanes; ++i) {
                const float dx = x[j] - x[first + i], dy = y[j] - y[first + i], dz = z[j] - z[first + i];
                const float squared = dx * dx + (dy * dy + (dz * dz + 0.01f));
                const float pull = mass[j] / (squared * sqrtf(squared));
                sums[0][i] += pull * dx;
                sums[1][i] += pull * dy;
                sums[2][i] += pull * dz;
            }
        }
        for (size_t i = 0; i < lanes; ++i)
            for (size_t axis = 0; axis < 3; ++axis) out[3 * (first + i) + axis] = sums[axis][i];
    }
}
