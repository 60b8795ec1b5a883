// printed::snapshots::triad, printed by isokern
#pragma clang fp contract(off)
typedef bool b8;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef signed char i8; typedef short i16; typedef int i32;
typedef unsigned long long u64; typedef long long i64; typedef float f32;
#define ASSERT_LAYOUT(T, size, align) static_assert(sizeof(T) == size && alignof(T) == align, #T)

static __device__ __forceinline__
u32 rs_note(u64* values, u32 code, u64 v0, u64 v1) {
    values[0] = v0;
    values[1] = v1;
    return code;
}

static __device__ __forceinline__
void rs_report(u32* status, u32 ticket, u64 unit, u64 step, u32 code, u64 v0, u64 v1) {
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

    u32 failure;
    u64 rs_values[2];
    if (halted) return;
    {
        u32 first = (u32)index;
        u32 thread_index = threadIdx.x;
        u32 thread_count = blockDim.x;
        u32 step;
        if ((b8)(are_aligned & ((u64)(first + (u32)share) <= (u64)((u32)p.arguments.v1.len & 0x7fffffffu)) & ((u64)(first + (u32)share) <= (u64)((u32)p.arguments.v2.len & 0x7fffffffu)) & ((u32)share == thread_count * 4u))) {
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
                    if (!(b8)((item_index < t) & (item_index < t_2))) {
                        #line 11 "snapshots.rs"
                        if (item_index >= t) { failure = rs_note(rs_values, 1, (u64)t, (u64)item_index); goto report; } // snapshots.rs: index out of bounds
                        #line 11 "snapshots.rs"
                        { failure = rs_note(rs_values, 1, (u64)t_2, (u64)item_index); goto report; } // snapshots.rs: index out of bounds
                    }
                    *out = buffer_2[item_index] + p.arguments.v3 * buffer_3[item_index];
                }
                step += 1u;
            }
        }
    }
    if (0) { report: rs_report(status, (u32)p.ticket, index, 0, failure, rs_values[0], rs_values[1]); }
}
