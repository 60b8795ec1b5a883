// printed::snapshots::profile, printed by isokern
#pragma OPENCL FP_CONTRACT OFF
typedef uchar b8;
typedef uchar u8; typedef ushort u16; typedef uint u32; typedef ulong u64;
typedef char i8; typedef short i16; typedef int i32; typedef long i64; typedef float f32;
#define ASSERT_LAYOUT(T, size, align) \
    typedef char T##_layout[sizeof(T) == size && __alignof__(T) == align ? 1 : -1]

typedef struct { u64 ptr; u64 len; } Arguments_t;
typedef struct { Arguments_t v0; Arguments_t v1; } Arguments_2_t;
ASSERT_LAYOUT(Arguments_t, 16, 8);
ASSERT_LAYOUT(Arguments_2_t, 32, 8);
typedef struct { u64 first, end, count, ticket; Arguments_2_t arguments; } Parameters_t;
ASSERT_LAYOUT(Parameters_t, 64, 8);
typedef struct { u8 layer; f32 charge; } Hit_t;
ASSERT_LAYOUT(Hit_t, 8, 4);
typedef struct { u8 tag; f32 some; } Option_f32_t;
typedef struct { __global const Hit_t* ptr; u64 len; } Slice_Hit_t;
typedef struct { f32 at[4]; } Array_f32_4_t;

__constant Array_f32_4_t GAINS_c = {{1.0f, 1.25f, 0x1.ccccccp-1f /* 0.9 */, 2.0f}};

static __attribute__((always_inline))
u16 rs_f32_as_u16(f32 x) {
    if (x >= 65536.0f) return 0xffff;
    if (x > 0.0f) return (u16)x;
    return 0;
}

// snapshots.rs
#line 22 "snapshots.rs"
__attribute__((noinline))
Option_f32_t fn_mean_charge(Slice_Hit_t hits, u8 layer) {
    f32 sum = 0.0f;
    i32 count = 0;
    u64 t = 0ul;
    while (t < hits.len) {
        __global const Hit_t* hit = hits.ptr + t;
        if (hit->layer == layer) {
            sum += hit->charge * 0x1.99999ap-4f /* 0.1 */;
            count = (i32)((u32)count + 1u);
        }
        t += 1ul;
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
    return (Option_f32_t){t_2, t_3};
}

#line 33 "snapshots.rs"
__kernel void
isokern_profile(
    Parameters_t p,
    __global u32* status,
    __global u16* restrict buffer,
    __global const Hit_t* restrict buffer_2
) {
    u64 item_index = p.first + get_global_id(0);
    if (item_index >= p.end) return;
    const u32 halted = status[32 + ((u32)p.ticket & 1)];
    if (halted) status[33 - ((u32)p.ticket & 1)] = halted;
    buffer = (__global u16*)((__global u8*)buffer + p.arguments.v0.ptr);
    buffer_2 = (__global const Hit_t*)((__global const u8*)buffer_2 + p.arguments.v1.ptr);

    if (halted) return;
    __global u16* out = buffer + item_index;
    u64 layer = item_index % 4ul;
    Option_f32_t t = fn_mean_charge((Slice_Hit_t){buffer_2, p.arguments.v1.len}, (u8)layer);
    *out = rs_f32_as_u16((t.tag == 1 ? t.some : 0.0f) * GAINS_c.at[layer]);
}
