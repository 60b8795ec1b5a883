// SLEEF's functions within 1 ULP, Highway's vqsort, and the Kalman update on structs.
#include <hwy/contrib/sort/vqsort.h>
#include <sleef.h>

#include <cstring>

extern "C" void update_structs(Track* tracks, int count) {
  for (int i = 0; i < count; ++i) update(tracks + i);
}

#if defined(__AVX512F__)
#define WIDTH 8
#elif defined(__AVX__)
#define WIDTH 4
#else
#define WIDTH 2
#endif
typedef double Vector __attribute__((vector_size(8 * WIDTH), aligned(8)));
#define JOINED(name, width) Sleef_##name##d##width##_u10
#define SLEEF(name, width) JOINED(name, width)
#define FUNCTION(ours, theirs, ...)                                                     \
  extern "C" void sleef_##ours(Vector* out, const Vector* a, const Vector* b, size_t n) { \
    for (size_t i = 0; i < n / WIDTH; ++i) out[i] = SLEEF(theirs, WIDTH)(__VA_ARGS__);  \
  }

FUNCTION(exp, exp, a[i])
FUNCTION(ln, log, a[i])
FUNCTION(sin, sin, a[i])
FUNCTION(atan2, atan2, a[i], b[i])
FUNCTION(pow, pow, a[i], b[i])

extern "C" void sort_u32(uint32_t* keys, size_t n) { hwy::VQSort(keys, n, hwy::SortAscending()); }
extern "C" void sort_f32(float* keys, size_t n) { hwy::VQSort(keys, n, hwy::SortAscending()); }
extern "C" void sort_u64(uint64_t* keys, size_t n) { hwy::VQSort(keys, n, hwy::SortAscending()); }
