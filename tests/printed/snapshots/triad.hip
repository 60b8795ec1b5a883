// printed::snapshots::triad, printed by isokern
#pragma clang fp contract(off)
typedef bool b8;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef signed char i8; typedef short i16; typedef int i32;
typedef unsigned long long u64; typedef long long i64; typedef float f32;
#define ASSERT_LAYOUT(T, size, align) static_assert(sizeof(T) == size && alignof(T) == align, #T)

typedef struct { u64 ptr; u64 len; } Arguments_t;
typedef struct {
    Arguments_t v0;
    Arguments_t v1;
    Arguments_t v2;
    f32 v3;
} Arguments_2_t;
ASSERT_LAYOUT(Arguments_t, 16, 8);
ASSERT_LAYOUT(Arguments_2_t, 56, 8);
typedef struct { u64 first, end, count; Arguments_2_t arguments; } Parameters_t;
ASSERT_LAYOUT(Parameters_t, 80, 8);

static __device__ __forceinline__
u32 rs_note(u64* values, u32 code, u64 v0, u64 v1) {
    values[0] = v0;
    values[1] = v1;
    return code;
}

static __device__ __forceinline__
u64 rs_read(u32* words) {
    u64 high = atomicOr(words + 1, 0u); __threadfence();
    u64 low = atomicOr(words, 0u); __threadfence();
    return ~(high << 32 | low);
}

static __device__ __forceinline__
b8 rs_precedes(u32* status, u64 unit, u64 step) {
    u64 held = rs_read(status + 2);
    return unit == held ? step < rs_read(status + 4) : unit < held;
}

static __device__ __forceinline__
void rs_report(u32* status, u64 unit, u64 step, u32 code, u64 v0, u64 v1) {
    while (rs_precedes(status, unit, step)) {
        if (atomicCAS(status + 1, 0u, 1u)) continue;
        __threadfence();
        if (rs_precedes(status, unit, step)) {
            atomicExch(status, code);
            atomicExch(status + 6, (u32)v0); atomicExch(status + 7, (u32)(v0 >> 32));
            atomicExch(status + 8, (u32)v1); atomicExch(status + 9, (u32)(v1 >> 32));
            atomicExch(status + 4, (u32)~step); __threadfence(); atomicExch(status + 5, (u32)(~step >> 32)); __threadfence();
            atomicExch(status + 2, (u32)~unit); __threadfence(); atomicExch(status + 3, (u32)(~unit >> 32)); __threadfence();
        }
        atomicExch(status + 1, 0u);
    }
}

extern "C" __global__ void __launch_bounds__(256)
isokern_triad(
    Parameters_t p,
    u32* status,
    f32* __restrict__ buffer,
    const f32* __restrict__ buffer_2,
    const f32* __restrict__ buffer_3
) {
    u64 index = (u32)p.first + (blockIdx.x * blockDim.x + threadIdx.x);
    if ((u32)index >= (u32)p.end) return;

    u32 failure;
    u64 rs_values[2];
    {
        u32 item_index = (u32)index;
        u32 t = (u32)p.arguments.v1.len & 0x7fffffffu;
        u32 t_2 = (u32)p.arguments.v2.len & 0x7fffffffu;
        f32* out = buffer + item_index;
        if (item_index >= t) { failure = rs_note(rs_values, 1, (u64)t, (u64)item_index); goto report; } // snapshots.rs: index out of bounds
        if (item_index >= t_2) { failure = rs_note(rs_values, 1, (u64)t_2, (u64)item_index); goto report; } // snapshots.rs: index out of bounds
        *out = buffer_2[item_index] + p.arguments.v3 * buffer_3[item_index];
    }
    if (0) { report: rs_report(status, index, 0, failure, rs_values[0], rs_values[1]); }
}
