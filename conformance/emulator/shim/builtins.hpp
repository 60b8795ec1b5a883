
extern "C" int fflush(void*);
#define printf(...) (__builtin_printf(__VA_ARGS__), fflush(nullptr))

// Only the functions that IEEE 754 defines exactly. A call of `sinf` must not compile.
#define EMULATOR_EXACT(name, parameters, ...)                                                  \
    static inline float name##f parameters(float) { return __builtin_##name##f(__VA_ARGS__); } \
    static inline float name parameters(float) { return __builtin_##name##f(__VA_ARGS__); }    \
    static inline double name parameters(double) { return __builtin_##name(__VA_ARGS__); }
#define EMULATOR_1(T) (T a)
#define EMULATOR_2(T) (T a, T b)
#define EMULATOR_3(T) (T a, T b, T c)
EMULATOR_EXACT(fabs, EMULATOR_1, a)
EMULATOR_EXACT(sqrt, EMULATOR_1, a)
EMULATOR_EXACT(floor, EMULATOR_1, a)
EMULATOR_EXACT(ceil, EMULATOR_1, a)
EMULATOR_EXACT(trunc, EMULATOR_1, a)
EMULATOR_EXACT(rint, EMULATOR_1, a)
EMULATOR_EXACT(fmod, EMULATOR_2, a, b)
EMULATOR_EXACT(fma, EMULATOR_3, a, b, c)

static inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
static inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
static inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
static inline long long __double_as_longlong(double value) { return __builtin_bit_cast(long long, value); }

static inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
static inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
static inline int __clz(int bits) { return bits ? __builtin_clz(bits) : 32; }
static inline int __clzll(long long bits) { return bits ? __builtin_clzll(bits) : 64; }
static inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}

// One emulated thread runs at a time, and only a barrier or a warp function ends its turn.
static inline void __threadfence() {}
#define EMULATOR_ATOMIC(name, T, updated)    \
    static inline T name(T* cell, T value) { \
        T old = *cell;                       \
        *cell = updated;                     \
        return old;                          \
    }
#define EMULATOR_ORDERED_ATOMICS(T)                          \
    EMULATOR_ATOMIC(atomicMin, T, value < old ? value : old) \
    EMULATOR_ATOMIC(atomicMax, T, value > old ? value : old)
#define EMULATOR_ATOMICS(T)                                          \
    EMULATOR_ORDERED_ATOMICS(T)                                      \
    EMULATOR_ATOMIC(atomicAdd, T, (T)(__emulator::u64(old) + value)) \
    EMULATOR_ATOMIC(atomicAnd, T, old & value)                       \
    EMULATOR_ATOMIC(atomicOr, T, old | value)                        \
    EMULATOR_ATOMIC(atomicXor, T, old ^ value)                       \
    EMULATOR_ATOMIC(atomicExch, T, value)                            \
    static inline T atomicCAS(T* cell, T expected, T value) {        \
        return atomicExch(cell, *cell == expected ? value : *cell);  \
    }
EMULATOR_ATOMICS(int)
EMULATOR_ATOMICS(unsigned)
EMULATOR_ATOMICS(unsigned long long)
EMULATOR_ORDERED_ATOMICS(long long)

// The handlers of -fsanitize. They never return, so the undefined operation never happens.
#define EMULATOR_UNDEFINED(check, what, ...)                                               \
    extern "C" void __ubsan_handle_##check##_abort(void* data, __VA_ARGS__) {              \
        struct Location { const char* file; unsigned line; };                              \
        __emulator::wait({__emulator::UNDEFINED, ((Location*)data)->line, 0, 0, 0, what}); \
        __builtin_trap();                                                                  \
    }
EMULATOR_UNDEFINED(add_overflow, "a signed addition overflows", void*, void*)
EMULATOR_UNDEFINED(sub_overflow, "a signed subtraction overflows", void*, void*)
EMULATOR_UNDEFINED(mul_overflow, "a signed multiplication overflows", void*, void*)
EMULATOR_UNDEFINED(negate_overflow, "a signed negation overflows", void*)
EMULATOR_UNDEFINED(divrem_overflow, "an integer division is by zero or overflows", void*, void*)
EMULATOR_UNDEFINED(shift_out_of_bounds, "a shift is out of range", void*, void*)
EMULATOR_UNDEFINED(float_cast_overflow, "a float does not fit the integer that it is cast to", void*)
