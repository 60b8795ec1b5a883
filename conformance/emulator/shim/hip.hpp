
#define __HIPCC__ 1
#define __HIPCC_RTC__ 1

template <class T> static T __shfl(T value, int source, EMULATOR_LINE) {
    return __emulator::shuffle(~0ull, value, source & (warpSize - 1), line);
}
template <class T> static T __shfl_up(T value, unsigned delta, EMULATOR_LINE) {
    return __emulator::shuffle(~0ull, value, __emulator::lane() - delta, line);
}
template <class T> static T __shfl_down(T value, unsigned delta, EMULATOR_LINE) {
    return __emulator::shuffle(~0ull, value, __emulator::lane() + delta, line);
}
static inline unsigned long long __ballot(int predicate, EMULATOR_LINE) {
    return __emulator::wait({__emulator::BALLOT, line, ~0ull, predicate != 0});
}
