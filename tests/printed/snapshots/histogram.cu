// printed::snapshots::histogram, printed by isokern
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
typedef struct { u32 at[64]; } Array_u32_64_t;
typedef union { struct { Array_u32_64_t data; } as; u32 words[64]; } BlockMemory_t;

#line 40 "snapshots.rs"
extern "C" __global__ void __launch_bounds__(256)
isokern_histogram(
    Parameters_t p,
    u32* status,
    u32* buffer,
    const u8* __restrict__ buffer_2
) {
    const u32 thread = threadIdx.x;
    const u32 threads = 256;
    __builtin_assume(thread < threads);
    u64 index = (u32)p.first + blockIdx.x;
    const u32 halted = status[32 + ((u32)p.ticket & 1)];
    if (halted) status[33 - ((u32)p.ticket & 1)] = halted;

    __shared__ __attribute__((aligned(16))) BlockMemory_t block_memory;
    for (u32 round = 0, word = thread; round * threads < 16; round++, word += threads) if (word < 16) block_memory.words[4 * word + 0] = block_memory.words[4 * word + 1] = block_memory.words[4 * word + 2] = block_memory.words[4 * word + 3] = 0;
    __syncthreads();
    Array_u32_64_t* shared = &block_memory.as.data;

    u32 failure;
    u64 rs_values[2];
    u64 rs_step;
    b8 failed = false;
    if (halted) return;
    u32 block_index = (u32)index;
    u32 t = (u32)p.arguments.v1.len & 0x7fffffffu;
    u32* peak = buffer + block_index;
    u32* counts_cells = &shared->at[0];
    for (u32 i = thread; i < t; i += threads) {
        u32 t_2 = (u32)buffer_2[i];
        #line 43 "snapshots.rs"
        if (t_2 >= 64u) { failure = rs_note(rs_values, 1, 64ull, (u64)t_2); rs_step = i; goto report; } // snapshots.rs: index out of bounds
        #line 43 "snapshots.rs"
        atomicAdd(counts_cells + t_2, 1u);
    }
    if (0) { report: rs_report(status, (u32)p.ticket, index, rs_step, failure, rs_values[0], rs_values[1]); failed = true; }
    if (__syncthreads_or(failed)) return;
    failed = false;
    u32* t_3 = &shared->at[0];
    u32 t_4 = 0u;
    if (thread == 0) {
        while (t_4 < 64u) {
            u32* bin = t_3 + t_4;
            u32 t_5 = *peak;
            u32 t_6 = *bin;
            *peak = t_6 < t_5 ? t_5 : t_6;
            t_4 += 1u;
        }
    }
}
