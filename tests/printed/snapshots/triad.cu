// printed::snapshots::triad, printed by isokern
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
typedef struct { u64 first, end, count, ticket; Arguments_2_t arguments; } Parameters_t;
ASSERT_LAYOUT(Parameters_t, 88, 8);
typedef struct { f32 at[4]; } Array_f32_4_t;
typedef struct { Array_f32_4_t items __attribute__((aligned(16))); } Vector_t;

static __device__ __forceinline__
u32 rs_note(u64* values, u32 code, u64 v0, u64 v1) {
    asm volatile("");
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
void rs_report(u32* status, u32 ticket, u64 unit, u64 step, u32 code, u64 v0, u64 v1) {
    asm volatile("" : "+r"(ticket));
    while (rs_precedes(status, unit, step)) {
        if (atomicCAS(status + 1, 0u, 1u)) continue;
        __threadfence();
        if (rs_precedes(status, unit, step)) {
            atomicExch(status, code);
            atomicExch(status + 33 - (ticket & 1), ticket);
            atomicExch(status + 6, (u32)v0); atomicExch(status + 7, (u32)(v0 >> 32));
            atomicExch(status + 8, (u32)v1); atomicExch(status + 9, (u32)(v1 >> 32));
            atomicExch(status + 4, (u32)~step); __threadfence(); atomicExch(status + 5, (u32)(~step >> 32)); __threadfence();
            atomicExch(status + 2, (u32)~unit); __threadfence(); atomicExch(status + 3, (u32)(~unit >> 32)); __threadfence();
        }
        atomicExch(status + 1, 0u);
    }
}

#line 8 "snapshots.rs"
extern "C" __global__ void __launch_bounds__(256)
isokern_triad(
    Parameters_t p,
    u32* status,
    f32* __restrict__ buffer,
    const f32* __restrict__ buffer_2,
    const f32* __restrict__ buffer_3
) {
    u64 index = (u32)p.first + blockIdx.x * blockDim.x * 4;
    u64 share = (u32)p.end - (u32)index;
    if ((u32)share > blockDim.x * 4) share = blockDim.x * 4;
    const u32 halted = status[32 + ((u32)p.ticket & 1)];
    if (halted) status[33 - ((u32)p.ticket & 1)] = halted;
    Vector_t* vectors = (Vector_t*)buffer;
    const Vector_t* vectors_2 = (const Vector_t*)buffer_2;
    const Vector_t* vectors_3 = (const Vector_t*)buffer_3;
    b8 are_aligned = ((u64)buffer % 16 | (u64)buffer_2 % 16 | (u64)buffer_3 % 16) == 0;

    u32 failure;
    u64 rs_values[2];
    if (halted) return;
    {
        u32 first = (u32)index;
        u32 thread_index = threadIdx.x;
        u32 thread_count = blockDim.x;
        u32 step;
        if (are_aligned && (u64)(first + (u32)share) <= (u64)((u32)p.arguments.v1.len & 0x7fffffffu) && (u64)(first + (u32)share) <= (u64)((u32)p.arguments.v2.len & 0x7fffffffu) && (u32)share == thread_count * 4u) {
            Vector_t vector = vectors[(first >> 2) + thread_index];
            Vector_t vector_2 = vectors_2[(first >> 2) + thread_index];
            Vector_t vector_3 = vectors_3[(first >> 2) + thread_index];
            step = 0u;
            #pragma unroll
            while (step < 4u) {
                index = (u64)(first + (thread_index * 4u + step));
                {
                    vector.items.at[step] = vector_2.items.at[step] + p.arguments.v3 * vector_3.items.at[step];
                }
                step += 1u;
            }
            vectors[(first >> 2) + thread_index] = vector;
        } else {
            step = 0u;
            #pragma unroll
            while (step < 4u) {
                if (step * thread_count + thread_index >= (u32)share) {
                    return;
                }
                index = (u64)(first + (step * thread_count + thread_index));
                {
                    u32 item_index = (u32)index;
                    u32 t = (u32)p.arguments.v1.len & 0x7fffffffu;
                    u32 t_2 = (u32)p.arguments.v2.len & 0x7fffffffu;
                    f32* out = buffer + item_index;
                    #line 11 "snapshots.rs"
                    if (item_index >= t) { failure = rs_note(rs_values, 1, (u64)t, (u64)item_index); goto report; } // snapshots.rs: index out of bounds
                    #line 11 "snapshots.rs"
                    if (item_index >= t_2) { failure = rs_note(rs_values, 1, (u64)t_2, (u64)item_index); goto report; } // snapshots.rs: index out of bounds
                    *out = buffer_2[item_index] + p.arguments.v3 * buffer_3[item_index];
                }
                step += 1u;
            }
        }
    }
    if (0) { report: rs_report(status, (u32)p.ticket, index, 0, failure, rs_values[0], rs_values[1]); }
}
