// What the C and C++ tests share. A failed expectation ends the program.
#include <isokern.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
const isokern_library *test_kernels(void);
const isokern_library *small_kernels(void);
#ifdef __cplusplus
}
#endif

#define EXPECT(...)                                                                \
  do {                                                                             \
    if (!(__VA_ARGS__)) {                                                          \
      fprintf(stderr, "%s:%d: expected %s\nlast error: %s\n", __FILE__, __LINE__,  \
              #__VA_ARGS__, isokern_last_error());                                 \
      abort();                                                                     \
    }                                                                              \
  } while (0)

#define SUCCEEDS(...) EXPECT((__VA_ARGS__) == ISOKERN_OK)

// The call gives this code, and a message with this text in it.
#define FAILS(code, text, ...) \
  EXPECT((__VA_ARGS__) == ISOKERN_ERROR_##code && strstr(isokern_last_error(), text))

#define COUNT(array) (sizeof(array) / sizeof *(array))
