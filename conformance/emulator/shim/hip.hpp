
#define __HIPCC__ 1
#define __HIPCC_RTC__ 1

// AMD's warp functions take in the lanes that happen to be there, which are at least the group.
#define __shfl(...) __emulator::shuffle_within(rs_lanes, __VA_ARGS__)
#define __ballot(vote) __emulator::ballot(rs_lanes, vote)
#define __builtin_amdgcn_wave_barrier() (void)__ballot(0)
#define __builtin_amdgcn_fence(order, scope)

template <class T> static T __shfl_up(T value, unsigned delta, EMULATOR_LINE) {
    return __emulator::shuffle(~0ull, value, __emulator::lane() - delta, line);
}
template <class T> static T __shfl_down(T value, unsigned delta, EMULATOR_LINE) {
    return __emulator::shuffle(~0ull, value, __emulator::lane() + delta, line);
}
