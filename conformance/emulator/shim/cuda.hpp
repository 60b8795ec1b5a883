
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1

namespace __emulator {
// A CUDA mask has 32 bits. All ones stands for the whole warp, at any width.
static inline u64 lanes(unsigned mask) { return mask == ~0u ? ~0ull : mask; }
} // namespace __emulator

template <class T> static T __shfl_sync(unsigned mask, T value, int source, EMULATOR_LINE) {
    return __emulator::shuffle(__emulator::lanes(mask), value, source & (warpSize - 1), line);
}
template <class T> static T __shfl_up_sync(unsigned mask, T value, unsigned delta, EMULATOR_LINE) {
    return __emulator::shuffle(__emulator::lanes(mask), value, __emulator::lane() - delta, line);
}
template <class T> static T __shfl_down_sync(unsigned mask, T value, unsigned delta, EMULATOR_LINE) {
    return __emulator::shuffle(__emulator::lanes(mask), value, __emulator::lane() + delta, line);
}
static inline unsigned long long __ballot_sync(unsigned mask, int predicate, EMULATOR_LINE) {
    return __emulator::wait({__emulator::BALLOT, line, __emulator::lanes(mask), predicate != 0});
}
