// kernels::snapshots::triad, printed by isokern
// For exact results: --fmad=false --prec-div=true --prec-sqrt=true --ftz=false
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
void rs_report(u32* status, u32 code) {
    atomicMax(status, code);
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
    {
        u32 item_index = (u32)index;
        f32* out = buffer + item_index;
        if (item_index >= ((u32)p.arguments.v1.len & 0x7fffffffu)) { failure = 1; goto report; } // snapshots.rs: index out of bounds
        if (item_index >= ((u32)p.arguments.v2.len & 0x7fffffffu)) { failure = 1; goto report; } // snapshots.rs: index out of bounds
        *out = buffer_2[item_index] + p.arguments.v3 * buffer_3[item_index];
        return;
    }
    report:
    rs_report(status, failure);
}
