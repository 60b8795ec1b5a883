
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1

namespace __emulator {
// A CUDA mask has 32 bits. All ones stands for the whole warp, at any width, unless the kernel has
// groups. Any other is of the caller's half.
static inline u32 half(unsigned mask, bool is_group) { return mask == ~0u && !is_group ? 0 : lane() & 32; }
static inline u64 lanes(unsigned mask, bool is_group = false) {
    return mask == ~0u && !is_group ? ~0ull : u64(mask) << half(mask, true);
}
} // namespace __emulator

#define __shfl_sync(mask, ...) __emulator::shuffle_within(__emulator::lanes(mask, EMULATOR_IS_GROUP), __VA_ARGS__)
#define __syncwarp(mask) (void)__ballot_sync(mask, 0)
#define __ballot_sync(mask, vote) \
    (__emulator::ballot(__emulator::lanes(mask, EMULATOR_IS_GROUP), vote) >> __emulator::half(mask, EMULATOR_IS_GROUP))
#define EMULATOR_IS_GROUP (sizeof rs_lanes == 4)

template <class T> static T __shfl_up_sync(unsigned mask, T value, unsigned delta, EMULATOR_LINE) {
    return __emulator::shuffle(__emulator::lanes(mask), value, __emulator::lane() - delta, line);
}
template <class T> static T __shfl_down_sync(unsigned mask, T value, unsigned delta, EMULATOR_LINE) {
    return __emulator::shuffle(__emulator::lanes(mask), value, __emulator::lane() + delta, line);
}
