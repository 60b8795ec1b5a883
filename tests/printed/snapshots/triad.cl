// printed::snapshots::triad, printed by isokern
#pragma OPENCL FP_CONTRACT OFF
typedef uchar b8;
typedef uchar u8; typedef ushort u16; typedef uint u32; typedef ulong u64;
typedef char i8; typedef short i16; typedef int i32; typedef long i64; typedef float f32;
#define ASSERT_LAYOUT(T, size, align) \
    typedef char T##_layout[sizeof(T) == size && __alignof__(T) == align ? 1 : -1]

typedef struct { u64 ptr; u64 len; } Arguments_t;
typedef struct {
    Arguments_t v0;
    Arguments_t v1;
    Arguments_t v2;
    f32 v3;
} Arguments_2_t;
ASSERT_LAYOUT(Arguments_t, 16, 8);
ASSERT_LAYOUT(Arguments_2_t, 56, 8);
typedef struct { u64 first, end, count, ticket; Arguments_2_t arguments; } Parameters_t;
ASSERT_LAYOUT(Parameters_t, 88, 8);

static __attribute__((always_inline))
u32 rs_note(u64* values, u32 code, u64 v0, u64 v1) {
    values[0] = v0;
    values[1] = v1;
    return code;
}

static __attribute__((always_inline))
u64 rs_read(__global u32* words) {
    u64 high = atomic_or(words + 1, 0u); mem_fence(CLK_GLOBAL_MEM_FENCE);
    u64 low = atomic_or(words, 0u); mem_fence(CLK_GLOBAL_MEM_FENCE);
    return ~(high << 32 | low);
}

static __attribute__((always_inline))
b8 rs_precedes(__global u32* status, u64 unit, u64 step) {
    u64 held = rs_read(status + 2);
    return unit == held ? step < rs_read(status + 4) : unit < held;
}

__attribute__((noinline))
void rs_report(__global u32* status, u32 ticket, u64 unit, u64 step, u32 code, u64 v0, u64 v1) {
    while (rs_precedes(status, unit, step)) {
        if (atomic_cmpxchg(status + 1, 0u, 1u)) continue;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        if (rs_precedes(status, unit, step)) {
            atomic_xchg(status, code);
            atomic_xchg(status + 33 - (ticket & 1), ticket);
            atomic_xchg(status + 6, (u32)v0); atomic_xchg(status + 7, (u32)(v0 >> 32));
            atomic_xchg(status + 8, (u32)v1); atomic_xchg(status + 9, (u32)(v1 >> 32));
            atomic_xchg(status + 4, (u32)~step); mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(status + 5, (u32)(~step >> 32)); mem_fence(CLK_GLOBAL_MEM_FENCE);
            atomic_xchg(status + 2, (u32)~unit); mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(status + 3, (u32)(~unit >> 32)); mem_fence(CLK_GLOBAL_MEM_FENCE);
        }
        atomic_xchg(status + 1, 0u);
    }
}

#line 8 "snapshots.rs"
__kernel void
isokern_triad(
    Parameters_t p,
    __global u32* status,
    __global f32* restrict buffer,
    __global const f32* restrict buffer_2,
    __global const f32* restrict buffer_3
) {
    u64 item_index = p.first + get_global_id(0);
    if (item_index >= p.end) return;
    const u32 halted = status[32 + ((u32)p.ticket & 1)];
    if (halted) status[33 - ((u32)p.ticket & 1)] = halted;
    buffer = (__global f32*)((__global u8*)buffer + p.arguments.v0.ptr);
    buffer_2 = (__global const f32*)((__global const u8*)buffer_2 + p.arguments.v1.ptr);
    buffer_3 = (__global const f32*)((__global const u8*)buffer_3 + p.arguments.v2.ptr);

    u32 failure;
    u64 rs_values[2];
    if (halted) return;
    {
        __global f32* out = buffer + item_index;
        #line 11 "snapshots.rs"
        if (item_index >= p.arguments.v1.len) { failure = rs_note(rs_values, 1, p.arguments.v1.len, item_index); goto report; } // snapshots.rs: index out of bounds
        #line 11 "snapshots.rs"
        if (item_index >= p.arguments.v2.len) { failure = rs_note(rs_values, 1, p.arguments.v2.len, item_index); goto report; } // snapshots.rs: index out of bounds
        *out = buffer_2[item_index] + p.arguments.v3 * buffer_3[item_index];
    }
    if (0) { report: rs_report(status, (u32)p.ticket, item_index, 0, failure, rs_values[0], rs_values[1]); }
}
