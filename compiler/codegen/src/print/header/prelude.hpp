typedef bool b8;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef signed char i8; typedef short i16; typedef int i32;
typedef unsigned long u64; typedef long i64; typedef float f32; typedef double f64;
static_assert(sizeof(u64) == 8, "isokern needs a 64-bit long");

#ifdef ISOKERN_ON_DEVICE
ISOKERN_FUNCTION u32 rs_to_bits(f32 x) { return __float_as_uint(x); }
ISOKERN_FUNCTION u64 rs_to_bits(f64 x) { return (u64)__double_as_longlong(x); }
ISOKERN_FUNCTION f32 rs_to_f32(u32 x) { return __uint_as_float(x); }
ISOKERN_FUNCTION f64 rs_to_f64(u64 x) { return __longlong_as_double((long long)x); }
ISOKERN_FUNCTION u32 rs_count_ones(u32 x) { return __popc(x); }
ISOKERN_FUNCTION u32 rs_count_ones(u64 x) { return __popcll(x); }
ISOKERN_FUNCTION u32 rs_leading_zeros(u32 x) { return __clz((int)x); }
ISOKERN_FUNCTION u32 rs_leading_zeros(u64 x) { return __clzll((long long)x); }
ISOKERN_FUNCTION u64 rs_multiply_high(u64 a, u64 b) { return __umul64hi(a, b); }
#else
ISOKERN_FUNCTION u32 rs_to_bits(f32 x) { u32 y; __builtin_memcpy(&y, &x, 4); return y; }
ISOKERN_FUNCTION u64 rs_to_bits(f64 x) { u64 y; __builtin_memcpy(&y, &x, 8); return y; }
ISOKERN_FUNCTION f32 rs_to_f32(u32 x) { f32 y; __builtin_memcpy(&y, &x, 4); return y; }
ISOKERN_FUNCTION f64 rs_to_f64(u64 x) { f64 y; __builtin_memcpy(&y, &x, 8); return y; }
ISOKERN_FUNCTION u32 rs_count_ones(u32 x) { return __builtin_popcount(x); }
ISOKERN_FUNCTION u32 rs_count_ones(u64 x) { return __builtin_popcountl(x); }
ISOKERN_FUNCTION u32 rs_leading_zeros(u32 x) { return x ? __builtin_clz(x) : 32; }
ISOKERN_FUNCTION u32 rs_leading_zeros(u64 x) { return x ? __builtin_clzl(x) : 64; }
ISOKERN_FUNCTION u64 rs_multiply_high(u64 a, u64 b) { return (unsigned __int128)a * b >> 64; }
#endif

// Gives each lane its own copy of a value, since AMD's compiler can overwrite one that a wave shares.
template <class T> ISOKERN_FUNCTION T* rs_per_lane_at(T* place) {
#ifdef ISOKERN_ON_AMD
    // What is too large for registers stays in memory, if its address is hidden.
    if constexpr (sizeof(T) > 512) asm("" : "+v"(place));
    else {
        u32 words[(sizeof(T) + 3) / 4] = {};
        __builtin_memcpy(words, place, sizeof(T));
        _Pragma("unroll") for (u32& word : words) asm("" : "+v"(word));
        __builtin_memcpy(place, words, sizeof(T));
    }
#endif
    return place;
}
template <class T> ISOKERN_FUNCTION T rs_per_lane(T value) { return *rs_per_lane_at(&value); }
