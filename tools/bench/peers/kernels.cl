// The peers on an OpenCL device, written with explicit vectors where a CPU device needs them. Each
// may fuse operations and sum in any order.

#define PEER(name)                                                                 \
    kernel void name(global float* restrict out, global const float* restrict a,  \
                     global const float* restrict b, global float* restrict scratch, uint n)

#define ELEMENTWISE(name, value)           \
    PEER(name) {                           \
        const size_t i = get_global_id(0); \
        out[i] = value;                    \
    }

PEER(peer_empty) {}

ELEMENTWISE(peer_copy, a[i])
ELEMENTWISE(peer_mul, 0.4f * a[i])
ELEMENTWISE(peer_add, a[i] + b[i])
ELEMENTWISE(peer_triad, a[i] + 0.4f * b[i])

float total(float16 v) {
    const float8 eight = v.lo + v.hi;
    const float4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

// Each item sums 16384 products.
PEER(peer_dot) {
    const size_t item = get_global_id(0);
    float16 sums = 0;
    for (size_t i = item * 1024; i < (item + 1) * 1024; ++i) sums += vload16(i, a) * vload16(i, b);
    scratch[item] = total(sums);
}

PEER(peer_dot_total) {
    float16 sums = 0;
    for (size_t i = 0; i < n / 16384 / 16; ++i) sums += vload16(i, scratch);
    *out = total(sums);
}

PEER(peer_stencil) {
    const size_t x = get_global_id(0), y = get_global_id(1), pitch = n + 2;
    global const float* centre = a + (y + 1) * pitch + 1 + x;
    out[y * n + x] = 0.2f * (*(centre - pitch) + centre[-1] + centre[0] + centre[1] + centre[pitch]);
}

// A group of 4 x 16 items makes a tile of 64 x 64, and each item keeps 4 x 16 sums in registers.
PEER(peer_matmul) {
    local float16 a_tile[64][4], b_tile[64][4];
    const size_t x = get_local_id(0), y = get_local_id(1);
    const size_t column = get_group_id(0) * 64, row = get_group_id(1) * 64;
    float16 sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
    for (size_t depth = 0; depth < n; depth += 64) {
        for (size_t r = 4 * y; r < 4 * y + 4; ++r) {
            a_tile[r][x] = vload16(x, a + (row + r) * n + depth);
            b_tile[r][x] = vload16(x, b + (depth + r) * n + column);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        local const float* rows = (local const float*)a_tile[4 * y];
        for (size_t k = 0; k < 64; ++k) {
            sum0 += rows[k] * b_tile[k][x];
            sum1 += rows[64 + k] * b_tile[k][x];
            sum2 += rows[128 + k] * b_tile[k][x];
            sum3 += rows[192 + k] * b_tile[k][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    global float* corner = out + (row + 4 * y) * n + column;
    vstore16(sum0, x, corner);
    vstore16(sum1, x, corner + n);
    vstore16(sum2, x, corner + 2 * n);
    vstore16(sum3, x, corner + 3 * n);
}

// The same on a processor, where PoCL would keep the sums in memory because of the barriers. A group
// is one item.
PEER(peer_matmul_alone) {
    float16 b_tile[64][4], sums[64][4] = {0};
    const size_t column = get_group_id(0) * 64, row = get_group_id(1) * 64;
    for (size_t depth = 0; depth < n; depth += 64) {
        for (size_t k = 0; k < 64; ++k)
            for (size_t x = 0; x < 4; ++x) b_tile[k][x] = vload16(x, b + (depth + k) * n + column);
        for (size_t step = 0; step < 64; ++step) {
            const size_t y = step / 4 * 4, x = step % 4;
            global const float* rows = a + (row + y) * n + depth;
            float16 sum0 = sums[y][x], sum1 = sums[y + 1][x], sum2 = sums[y + 2][x], sum3 = sums[y + 3][x];
            for (size_t k = 0; k < 64; ++k) {
                sum0 += rows[k] * b_tile[k][x];
                sum1 += rows[n + k] * b_tile[k][x];
                sum2 += rows[2 * n + k] * b_tile[k][x];
                sum3 += rows[3 * n + k] * b_tile[k][x];
            }
            sums[y][x] = sum0, sums[y + 1][x] = sum1, sums[y + 2][x] = sum2, sums[y + 3][x] = sum3;
        }
    }
    for (size_t y = 0; y < 64; ++y)
        for (size_t x = 0; x < 4; ++x) vstore16(sums[y][x], x, out + (row + y) * n + column);
}

PEER(peer_nbody) {
    const size_t i = get_global_id(0);
    global const float *x = a, *y = a + n, *z = a + 2 * n;
    float16 ax = 0, ay = 0, az = 0;
    for (size_t j = 0; j < n / 16; ++j) {
        const float16 dx = vload16(j, x) - x[i], dy = vload16(j, y) - y[i], dz = vload16(j, z) - z[i];
        const float16 squared = dx * dx + (dy * dy + (dz * dz + 0.01f));
        const float16 pull = vload16(j, b) / (squared * sqrt(squared));
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    vstore3((float3)(total(ax), total(ay), total(az)), i, out);
}
