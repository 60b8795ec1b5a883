// printed::snapshots::profile, printed by isokern
// For exact results: --fmad=false --prec-div=true --prec-sqrt=true --ftz=false
typedef bool b8;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef signed char i8; typedef short i16; typedef int i32;
typedef unsigned long long u64; typedef long long i64; typedef float f32;
#define ASSERT_LAYOUT(T, size, align) static_assert(sizeof(T) == size && alignof(T) == align, #T)

typedef struct { u64 ptr; u64 len; } Arguments_t;
typedef struct { Arguments_t v0; Arguments_t v1; } Arguments_2_t;
ASSERT_LAYOUT(Arguments_t, 16, 8);
ASSERT_LAYOUT(Arguments_2_t, 32, 8);
typedef struct { u64 first, end, count, ticket; Arguments_2_t arguments; } Parameters_t;
ASSERT_LAYOUT(Parameters_t, 64, 8);
typedef struct { u8 layer; f32 charge; } Hit_t;
ASSERT_LAYOUT(Hit_t, 8, 4);
typedef struct { u8 tag; f32 some; } Option_f32_t;
typedef struct { const Hit_t* ptr; u64 len; } Slice_Hit_t;
typedef struct { f32 at[4]; } Array_f32_4_t;

static __device__ const Array_f32_4_t GAINS_c = {{1.0f, 1.25f, 0x1.ccccccp-1f /* 0.9 */, 2.0f}};

static __device__ __forceinline__
u16 rs_f32_as_u16(f32 x) {
    if (x >= 65536.0f) return 0xffff;
    if (x > 0.0f) return (u16)x;
    return 0;
}

// snapshots.rs
#line 22 "snapshots.rs"
static __device__ __noinline__
Option_f32_t fn_mean_charge(Slice_Hit_t hits, u8 layer) {
    f32 sum = 0.0f;
    i32 count = 0;
    u64 t = 0ull;
    while (t < hits.len) {
        const Hit_t* hit = hits.ptr + t;
        if (hit->layer == layer) {
            sum += hit->charge * 0x1.99999ap-4f /* 0.1 */;
            count = (i32)((u32)count + 1u);
        }
        t += 1ull;
    }
    u8 t_2;
    f32 t_3;
    if (count == 0) {
        t_2 = 0;
        t_3 = 0.0f;
    } else {
        t_2 = 1;
        t_3 = sum / (f32)count;
    }
    return Option_f32_t{t_2, t_3};
}

#line 33 "snapshots.rs"
extern "C" __global__ void __launch_bounds__(256)
isokern_profile(
    Parameters_t p,
    u32* status,
    u16* __restrict__ buffer,
    const Hit_t* __restrict__ buffer_2
) {
    u64 index = (u32)p.first + (blockIdx.x * blockDim.x + threadIdx.x);
    if ((u32)index >= (u32)p.end) return;
    const u32 halted = status[32 + ((u32)p.ticket & 1)];
    if (halted) status[33 - ((u32)p.ticket & 1)] = halted;
    buffer_2 = (const Hit_t*)__builtin_assume_aligned(buffer_2, 8);

    if (halted) return;
    u32 item_index = (u32)index;
    u16* out = buffer + item_index;
    u32 layer = item_index % 4u;
    Option_f32_t t = fn_mean_charge(Slice_Hit_t{buffer_2, (u64)((u32)p.arguments.v1.len & 0x7fffffffu)}, (u8)layer);
    *out = rs_f32_as_u16((t.tag == 1 ? t.some : 0.0f) * GAINS_c.at[layer]);
}
