// printed::snapshots::histogram, printed by isokern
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
typedef struct { u32 at[64]; } Array_u32_64_t;
typedef union { struct { Array_u32_64_t data; u32 flag; } as; u32 words[65]; } BlockMemory_t;

static __attribute__((always_inline))
b8 rs_any_failed(b8 failed, __local u32* flag) {
    if (failed) atomic_or(flag, 1u);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    b8 anyone = *flag != 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return anyone;
}

#line 40 "snapshots.rs"
__kernel void
isokern_histogram(
    Parameters_t p,
    __global u32* status,
    __global u32* buffer,
    __global const u8* restrict buffer_2
) {
    const u32 thread = (u32)get_local_id(0);
    const u32 threads = (u32)get_local_size(0);
    u64 block_index = p.first + (u32)get_group_id(0);
    const u32 halted = status[32 + ((u32)p.ticket & 1)];
    if (halted) status[33 - ((u32)p.ticket & 1)] = halted;
    buffer = (__global u32*)((__global u8*)buffer + p.arguments.v0.ptr);
    buffer_2 = (__global const u8*)((__global const u8*)buffer_2 + p.arguments.v1.ptr);

    __local BlockMemory_t block_memory;
    for (u32 word = thread; word < 65; word += threads) block_memory.words[word] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    __local Array_u32_64_t* shared = &block_memory.as.data;

    u32 failure;
    u64 rs_values[2];
    u64 rs_step;
    b8 failed = false;
    u32 skip = 0;
    skip |= halted ? ~0u : 0u;
    __global u32* peak;
    if (!skip) {
        peak = buffer + block_index;
        __local u32* counts_cells = &shared->at[0];
        for (u64 i = thread; i < p.arguments.v1.len; i += threads) {
            u64 t = (u64)buffer_2[i];
            #line 43 "snapshots.rs"
            if (t >= 64ul) { failure = rs_note(rs_values, 1, 64ul, t); rs_step = i; goto report; } // snapshots.rs: index out of bounds
            #line 43 "snapshots.rs"
            atomic_add(counts_cells + t, 1u);
        }
        if (0) { report: rs_report(status, (u32)p.ticket, block_index, rs_step, failure, rs_values[0], rs_values[1]); failed = true; }
    }
    skip |= rs_any_failed(failed, &block_memory.as.flag) ? ~0u : 0u;
    if (!skip) {
        __local u32* t_2 = &shared->at[0];
        u64 t_3 = 0ul;
        if (thread == 0) {
            while (t_3 < 64ul) {
                __local u32* bin = t_2 + t_3;
                u32 t_4 = *peak;
                u32 t_5 = *bin;
                *peak = t_5 < t_4 ? t_4 : t_5;
                t_3 += 1ul;
            }
        }
    }
}
