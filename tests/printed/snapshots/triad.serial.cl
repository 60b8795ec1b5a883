#line 8 "snapshots.rs"
__kernel void
isokern_triad(
    Parameters_t p,
    __global u32* status,
    __global f32* restrict buffer,
    __global const f32* restrict buffer_2,
    __global const f32* restrict buffer_3
) {
    u64 share = (p.end - p.first - 1) / (u32)get_num_groups(0) + 1;
    u64 first_index = p.first + (u32)get_group_id(0) * share;
    if (first_index >= p.end) return;
    if (share > p.end - first_index) share = p.end - first_index;
    const u32 halted = status[32 + ((u32)p.ticket & 1)];
    if (halted) status[33 - ((u32)p.ticket & 1)] = halted;
    buffer = (__global f32*)((__global u8*)buffer + p.arguments.v0.ptr);
    buffer_2 = (__global const f32*)((__global const u8*)buffer_2 + p.arguments.v1.ptr);
    buffer_3 = (__global const f32*)((__global const u8*)buffer_3 + p.arguments.v2.ptr);

    u32 failure;
    u64 rs_values[2];
    u64 rs_step;
    if (halted) return;
    {
        u64 step;
        u64 item_index;
        __global f32* out;
        if (share - 1ul < 0xfffffffful && first_index < p.arguments.v1.len && share - 1ul < p.arguments.v1.len - first_index && first_index < p.arguments.v2.len && share - 1ul < p.arguments.v2.len - first_index) {
            for (u64 step = 0; step < share; step++) {
                item_index = first_index + step;
                out = buffer + item_index;
                *out = buffer_2[item_index] + p.arguments.v3 * buffer_3[item_index];
            }
        } else {
            for (u64 step = 0; step < share; step++) {
                item_index = first_index + step;
                out = buffer + item_index;
                #line 11 "snapshots.rs"
                if (item_index >= p.arguments.v1.len) { failure = rs_note(rs_values, 1, p.arguments.v1.len, item_index); rs_step = step; goto report; } // snapshots.rs: index out of bounds
                #line 11 "snapshots.rs"
                if (item_index >= p.arguments.v2.len) { failure = rs_note(rs_values, 1, p.arguments.v2.len, item_index); rs_step = step; goto report; } // snapshots.rs: index out of bounds
                *out = buffer_2[item_index] + p.arguments.v3 * buffer_3[item_index];
            }
        }
    }
    if (0) { report: rs_report(status, (u32)p.ticket, first_index + rs_step, 0, failure, rs_values[0], rs_values[1]); }
}
