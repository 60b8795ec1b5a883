// What programs built against revision 1 rely on. This file never changes.
#include "expect.h"

#define AT(type, field, word) _Static_assert(offsetof(isokern_##type, field) == word * sizeof(size_t), "")
#define FIELDS(type, a, b) AT(type, struct_size, 0); AT(type, a, 1); AT(type, b, 2)

FIELDS(device_options, threads, memory_limit);
AT(device_options, cache_folder, 3);
AT(device_options, bundle, 4);
FIELDS(thread_pool, threads, parallel_for);
AT(thread_pool, pool, 3);
FIELDS(argument, buffer, value);
AT(argument, type, 3);
AT(argument, first, 4);
AT(argument, count, 5);
FIELDS(array, name, type);
AT(array, rank, 3);
AT(array, shape, 4);
AT(array, data, 5);
AT(array, bytes, 6);
FIELDS(pipeline_options, ignore_unknown, mapping);

typedef const isokern_library *Library;
typedef const isokern_device_options *Options;
typedef const isokern_argument *Arguments;
typedef const char *Text;

// Each function links, and still has its type.
#define FUNCTION(result, name, ...) result (*volatile name)(__VA_ARGS__) = isokern_##name

FUNCTION(uint32_t, abi_version, void);
FUNCTION(Text, last_error, void);
FUNCTION(int32_t, bundle_write, Library, const Text *, size_t, Text);
FUNCTION(int32_t, device_count, Library, Text, size_t *);
FUNCTION(int32_t, device_open, Library, Text, Options, isokern_device **);
FUNCTION(int32_t, device_on_thread_pool, Library, const isokern_thread_pool *, Options, isokern_device **);
FUNCTION(int32_t, device_on_stream, Library, Text, void *, Options, isokern_device **);
FUNCTION(int32_t, device_with_stream, isokern_device *, void *, isokern_device **);
FUNCTION(int32_t, device_name, isokern_device *, Text *);
FUNCTION(int32_t, device_preload, isokern_device *);
FUNCTION(int32_t, device_launch, isokern_device *, Text, size_t, Arguments, size_t);
FUNCTION(int32_t, device_finish, isokern_device *);
FUNCTION(void, device_destroy, isokern_device *);
FUNCTION(int32_t, buffer_create, isokern_device *, uint32_t, size_t, isokern_buffer **);
FUNCTION(int32_t, buffer_borrow, isokern_device *, uint32_t, size_t, void *, isokern_buffer **);
FUNCTION(int32_t, buffer_write, isokern_buffer *, size_t, size_t, const void *);
FUNCTION(int32_t, buffer_read, isokern_buffer *, size_t, size_t, void *);
FUNCTION(void, buffer_destroy, isokern_buffer *);
FUNCTION(int32_t, queue_create, isokern_device *, isokern_queue **);
FUNCTION(int32_t, queue_launch, isokern_queue *, Text, size_t, Arguments, size_t);
FUNCTION(int32_t, queue_finish, isokern_queue *);
FUNCTION(void, queue_destroy, isokern_queue *);
FUNCTION(int32_t, pipeline_run, isokern_device *, Text, const isokern_array *, size_t,
         const isokern_pipeline_options *, isokern_arrays **);
FUNCTION(int32_t, pipeline_generate, Text, size_t, uint64_t, isokern_arrays **);
FUNCTION(int32_t, arrays_count, const isokern_arrays *, size_t *);
FUNCTION(int32_t, arrays_at, const isokern_arrays *, size_t, isokern_array *);
FUNCTION(int32_t, arrays_find, const isokern_arrays *, Text, isokern_array *);
FUNCTION(void, arrays_destroy, isokern_arrays *);

int main(void) {
  const int statuses[] = {ISOKERN_OK, ISOKERN_ERROR_ARGUMENT, ISOKERN_ERROR_UNAVAILABLE,
                          ISOKERN_ERROR_LIMIT, ISOKERN_ERROR_REJECTED, ISOKERN_ERROR_CHECK,
                          ISOKERN_ERROR_DEVICE, ISOKERN_ERROR_BUNDLE, ISOKERN_ERROR_BUSY,
                          ISOKERN_ERROR_VERSION, ISOKERN_ERROR_PANIC};
  const int types[] = {ISOKERN_TYPE_BYTES, ISOKERN_TYPE_U8, ISOKERN_TYPE_U16, ISOKERN_TYPE_U32,
                       ISOKERN_TYPE_U64, ISOKERN_TYPE_I8, ISOKERN_TYPE_I16, ISOKERN_TYPE_I32,
                       ISOKERN_TYPE_I64, ISOKERN_TYPE_F32, ISOKERN_TYPE_F64};
  for (int i = 0; i < 11; ++i) EXPECT(statuses[i] == i && types[i] == i + 1);
  EXPECT(abi_version() >= 1);

  // Structs of this revision's size are taken.
  const size_t options[5] = {sizeof options, 1};
  isokern_device *device;
  Text name;
  SUCCEEDS(device_open(NULL, "cpu", (Options)options, &device));
  SUCCEEDS(device_name(device, &name));
  EXPECT(strstr(name, "1 thread"));
  device_destroy(device);
}
