// Each mistake of a caller gives a code and a message, and leaves the handles working.
#include "expect.h"

#define LAUNCH(kernel, units, ...)                                                \
  isokern_device_launch(device, kernel, units, (isokern_argument[]){__VA_ARGS__}, \
                        COUNT(((isokern_argument[]){__VA_ARGS__})))

static isokern_device *device, *pipelines;
static isokern_buffer *floats, *words, *bytes;
static _Alignas(128) char memory[512];
static const float two = 2;
#define TWO ISOKERN_VALUE(ISOKERN_TYPE_F32, &two)

static void null_pointers(void) {
  isokern_device *opened = NULL;
  isokern_buffer *buffer = NULL;
  isokern_queue *queue = NULL;
  isokern_arrays *arrays = NULL;
  isokern_array array = {.struct_size = sizeof array};
  const isokern_thread_pool no_loop = {.struct_size = sizeof no_loop, .threads = 1};
  const char *name = NULL;
  size_t count;
#define IS_NULL(name, ...) FAILS(ARGUMENT, "`" #name "` is null", isokern_##__VA_ARGS__)
  IS_NULL(backend, device_count(NULL, NULL, &count));
  IS_NULL(result, device_count(NULL, "cpu", NULL));
  IS_NULL(name, device_open(NULL, NULL, NULL, &opened));
  IS_NULL(result, device_open(test_kernels(), "cpu", NULL, NULL));
  IS_NULL(pool, device_on_thread_pool(NULL, NULL, NULL, &opened));
  IS_NULL(parallel_for, device_on_thread_pool(NULL, &no_loop, NULL, &opened));
  IS_NULL(backend, device_on_stream(NULL, NULL, NULL, NULL, &opened));
  IS_NULL(device, device_with_stream(NULL, NULL, &opened));
  IS_NULL(device, device_name(NULL, &name));
  IS_NULL(result, device_name(device, NULL));
  IS_NULL(device, device_preload(NULL));
  IS_NULL(device, device_finish(NULL));
  IS_NULL(device, device_launch(NULL, "scale", 1, NULL, 0));
  IS_NULL(kernel, device_launch(device, NULL, 1, NULL, 0));
  IS_NULL(arguments, device_launch(device, "scale", 1, NULL, 2));
  IS_NULL(architectures, bundle_write(NULL, NULL, 1, "unwritten"));
  IS_NULL(architectures, bundle_write(NULL, &name, 1, "unwritten"));
  IS_NULL(path, bundle_write(NULL, NULL, 0, NULL));
  IS_NULL(device, buffer_create(NULL, ISOKERN_TYPE_U8, 1, &buffer));
  IS_NULL(result, buffer_create(device, ISOKERN_TYPE_U8, 1, NULL));
  IS_NULL(memory, buffer_borrow(device, ISOKERN_TYPE_U8, 1, NULL, &buffer));
  IS_NULL(buffer, buffer_read(NULL, 0, 1, memory));
  IS_NULL(buffer, buffer_write(NULL, 0, 1, memory));
  IS_NULL(data, buffer_read(floats, 0, 1, NULL));
  IS_NULL(data, buffer_write(floats, 0, 1, NULL));
  IS_NULL(device, queue_create(NULL, &queue));
  IS_NULL(result, queue_create(device, NULL));
  IS_NULL(queue, queue_launch(NULL, "scale", 1, NULL, 0));
  IS_NULL(queue, queue_finish(NULL));
  IS_NULL(device, pipeline_run(NULL, "tpc-dedx", NULL, 0, NULL, &arrays));
  IS_NULL(pipeline, pipeline_run(pipelines, NULL, NULL, 0, NULL, &arrays));
  IS_NULL(input, pipeline_run(pipelines, "tpc-dedx", NULL, 1, NULL, &arrays));
  IS_NULL(name, pipeline_run(pipelines, "tpc-dedx", &array, 1, NULL, &arrays));
  IS_NULL(result, pipeline_run(pipelines, "tpc-dedx", NULL, 0, NULL, NULL));
  IS_NULL(pipeline, pipeline_generate(NULL, 1, 1, &arrays));
  IS_NULL(arrays, arrays_count(NULL, &count));
  IS_NULL(arrays, arrays_at(NULL, 0, &array));
  IS_NULL(arrays, arrays_find(NULL, "pt", &array));
  EXPECT(!opened && !buffer && !queue && !arrays);

  SUCCEEDS(isokern_buffer_read(floats, 4, 0, NULL));
  SUCCEEDS(isokern_buffer_borrow(device, ISOKERN_TYPE_F32, 0, NULL, &buffer));
  SUCCEEDS(LAUNCH("scale", 0, ISOKERN_BUFFER(buffer), TWO));
  isokern_buffer_destroy(buffer);
  isokern_device_destroy(NULL);
  isokern_buffer_destroy(NULL);
  isokern_queue_destroy(NULL);
  isokern_arrays_destroy(NULL);
}

static void names_and_handles(void) {
  isokern_device *opened;
  isokern_buffer *foreign;
  isokern_arrays *arrays;
  size_t count;
  FAILS(ARGUMENT, "unknown device \"tpu\"", isokern_device_open(NULL, "tpu", NULL, &opened));
  FAILS(ARGUMENT, "`name` is not UTF-8", isokern_device_open(NULL, "\xff", NULL, &opened));
  FAILS(UNAVAILABLE, "cpu", isokern_device_open(NULL, "cpu:7", NULL, &opened));
  FAILS(ARGUMENT, "`backend` is \"auto\"", isokern_device_count(NULL, "auto", &count));
  FAILS(ARGUMENT, "`backend` is \"cpu\"", isokern_device_on_stream(NULL, "cpu", NULL, NULL, &opened));
  FAILS(ARGUMENT, "\"scale\", \"gather\"", isokern_device_launch(device, "scales", 1, NULL, 0));
  FAILS(ARGUMENT, "\"tpc-decode\"", isokern_pipeline_generate("dedx", 1, 1, &arrays));
  FAILS(ARGUMENT, "`device` is not a handle", isokern_device_finish((void *)floats));
  FAILS(ARGUMENT, "`queue` is not a handle", isokern_queue_finish((void *)memory));
  FAILS(ARGUMENT, "`library` is not a handle", isokern_device_count((void *)device, "cpu", &count));

  // One copy of isokern never looks into another's handle.
  SUCCEEDS(isokern_buffer_create(pipelines, ISOKERN_TYPE_F32, 4, &foreign));
  FAILS(ARGUMENT, "argument 1: `buffer` belongs to another library",
        LAUNCH("scale", 4, ISOKERN_BUFFER(foreign), TWO));
  FAILS(ARGUMENT, "`device` belongs to another library",
        isokern_pipeline_run(device, "tpc-dedx", NULL, 0, NULL, &arrays));
  isokern_buffer_destroy(foreign);

  SUCCEEDS(isokern_device_open(small_kernels(), "cpu", NULL, &opened));
  SUCCEEDS(isokern_buffer_create(opened, ISOKERN_TYPE_F32, 4, &foreign));
  isokern_device_destroy(opened);
  FAILS(ARGUMENT, "another device", LAUNCH("scale", 4, ISOKERN_BUFFER(foreign), TWO));
  isokern_buffer_destroy(foreign);
}

static void sizes(void) {
  isokern_buffer *buffer;
  const isokern_argument beyond = {sizeof beyond, floats, .first = 3, .count = 2};
  const isokern_argument odd = {sizeof odd, bytes, .count = 7};
  const uint32_t half_a_hit = 0;
  FAILS(ARGUMENT, "no memory holds", isokern_buffer_create(device, ISOKERN_TYPE_F64, SIZE_MAX / 4, &buffer));
  FAILS(LIMIT, "the limit is 65536", isokern_buffer_create(device, ISOKERN_TYPE_U8, 1 << 20, &buffer));
  FAILS(ARGUMENT, "5 elements from index 0", isokern_buffer_read(floats, 0, 5, memory));
  FAILS(ARGUMENT, "a buffer of 4", isokern_buffer_write(floats, SIZE_MAX, 2, memory));
  FAILS(ARGUMENT, "1 arguments were given, but it takes 2", LAUNCH("scale", 4, ISOKERN_BUFFER(floats)));
  FAILS(ARGUMENT, "the limit is 1024", isokern_device_launch(device, "scale", 4, &odd, SIZE_MAX));
  FAILS(ARGUMENT, "it has 4 elements, but the launch needs 5", LAUNCH("scale", 5, ISOKERN_BUFFER(floats), TWO));
  FAILS(ARGUMENT, "`scale`: argument 1: 2 elements from index 3", LAUNCH("scale", 2, beyond, TWO));
  FAILS(ARGUMENT, "its 7 bytes are no whole number of f32", LAUNCH("scale", 1, odd, TWO));
  FAILS(ARGUMENT, "argument 2: it has 4 bytes",
        LAUNCH("fill_hits", 8, ISOKERN_BUFFER(bytes), ISOKERN_VALUE(ISOKERN_TYPE_BYTES, &half_a_hit)));
  FAILS(ARGUMENT, "the layout needs 256", LAUNCH("scale_pt", 4, ISOKERN_BUFFER(bytes)));
}

static void revisions(void) {
  isokern_device *opened;
  struct { isokern_device_options known; size_t later; } options = {0};
  FAILS(ARGUMENT, "`struct_size` of `options` is 0", isokern_device_open(NULL, "cpu", &options.known, &opened));
  options.known.struct_size = sizeof options;
  SUCCEEDS(isokern_device_open(NULL, "cpu", &options.known, &opened));
  isokern_device_destroy(opened);
  options.later = 1;
  FAILS(VERSION, "does not have yet", isokern_device_open(NULL, "cpu", &options.known, &opened));

  struct { isokern_argument known; size_t later; } arguments[] = {{ISOKERN_BUFFER(floats), 0}, {TWO, 0}};
  arguments[0].known.struct_size = sizeof *arguments;
  FAILS(ARGUMENT, "differ in `struct_size`", isokern_device_launch(device, "scale", 4, &arguments->known, 2));
  arguments[1].known.struct_size = sizeof *arguments;
  SUCCEEDS(isokern_device_launch(device, "scale", 4, &arguments->known, 2));

  isokern_arrays *arrays;
  struct { isokern_array known; size_t later; } array = {{.struct_size = sizeof array}, 7};
  SUCCEEDS(isokern_pipeline_generate("tpc-occupancy", 10, 1, &arrays));
  SUCCEEDS(isokern_arrays_find(arrays, "cluster_time_flags", &array.known));
  EXPECT(array.known.struct_size == sizeof array && array.known.bytes == 40 && array.later == 0);
  FAILS(ARGUMENT, "not \"pt\"", isokern_arrays_find(arrays, "pt", &array.known));
  FAILS(ARGUMENT, "`index` is 99", isokern_arrays_at(arrays, 99, &array.known));
  isokern_arrays_destroy(arrays);
}

static void alignment(void) {
  isokern_buffer *buffer;
  const isokern_argument shifted = {sizeof shifted, bytes, .first = 2, .count = 4};
  FAILS(ARGUMENT, "`memory` is not aligned to 8", isokern_buffer_borrow(device, ISOKERN_TYPE_F64, 1, memory + 4, &buffer));
  FAILS(ARGUMENT, "`data` is not aligned to 4", isokern_buffer_read(floats, 0, 1, memory + 1));
  FAILS(ARGUMENT, "`data` is not aligned to 4", isokern_buffer_write(floats, 0, 1, memory + 2));
  FAILS(ARGUMENT, "`result` is not aligned", isokern_buffer_create(device, ISOKERN_TYPE_U8, 1, (void *)(memory + 1)));
  FAILS(ARGUMENT, "not aligned to 4 bytes, as f32 must be", LAUNCH("scale", 1, shifted, TWO));
  SUCCEEDS(isokern_buffer_borrow(device, ISOKERN_TYPE_BYTES, 256, memory + 1, &buffer));
  FAILS(ARGUMENT, "not aligned to 4 bytes", LAUNCH("scale", 64, ISOKERN_BUFFER(buffer), TWO));
  FAILS(ARGUMENT, "a multiple of 4 bytes", LAUNCH("scale_pt", 4, ISOKERN_BUFFER(buffer)));
  isokern_buffer_destroy(buffer);
}

static void types(void) {
  isokern_buffer *buffer;
  const double wide = 2;
  const int32_t large = 256, one = 1;
  const isokern_argument both = {sizeof both, floats, &two, ISOKERN_TYPE_F32, 0, 1};
  FAILS(ARGUMENT, "99 is not an ISOKERN_TYPE_", isokern_buffer_create(device, 99, 1, &buffer));
  FAILS(ARGUMENT, "argument 1: it has u32, but f32", LAUNCH("scale", 4, ISOKERN_BUFFER(words), TWO));
  FAILS(ARGUMENT, "it has u32, but [f32; 2]", LAUNCH("fill_pairs", 2, ISOKERN_BUFFER(words), TWO));
  FAILS(ARGUMENT, "argument 2: it has f64, but f32",
        LAUNCH("scale", 4, ISOKERN_BUFFER(floats), ISOKERN_VALUE(ISOKERN_TYPE_F64, &wide)));
  FAILS(ARGUMENT, "256 does not fit u8",
        LAUNCH("fill_u8", 64, ISOKERN_BUFFER(bytes), ISOKERN_VALUE(ISOKERN_TYPE_I32, &large)));
  FAILS(ARGUMENT, "must be one integer", LAUNCH("fill_u8", 64, ISOKERN_BUFFER(bytes), TWO));
  FAILS(ARGUMENT, "argument 4: it is 256, but a bool",
        LAUNCH("number_parts", 4, ISOKERN_BUFFER(words), ISOKERN_VALUE(ISOKERN_TYPE_I32, &one),
               ISOKERN_ABSENT, ISOKERN_VALUE(ISOKERN_TYPE_I32, &large)));
  FAILS(ARGUMENT, "it is a value, but must be a buffer", LAUNCH("scale", 4, TWO, TWO));
  FAILS(ARGUMENT, "it is null, but must be a buffer", LAUNCH("scale", 4, ISOKERN_BUFFER(NULL), TWO));
  FAILS(ARGUMENT, "both a buffer and a value", LAUNCH("scale", 4, both, TWO));
}

static void aliases(void) {
  isokern_buffer *low, *middle, *high;
  FAILS(BUSY, "argument 2", LAUNCH("gather", 4, ISOKERN_BUFFER(words), ISOKERN_BUFFER(words), ISOKERN_BUFFER(bytes)));
  memset(memory, 0, sizeof memory);
  SUCCEEDS(isokern_buffer_borrow(device, ISOKERN_TYPE_U32, 4, memory, &low));
  SUCCEEDS(isokern_buffer_borrow(device, ISOKERN_TYPE_U32, 4, memory + 12, &middle));
  SUCCEEDS(isokern_buffer_borrow(device, ISOKERN_TYPE_U32, 4, memory + 16, &high));
  FAILS(BUSY, "argument 3: its memory overlaps", LAUNCH("gather", 4, ISOKERN_BUFFER(low), ISOKERN_BUFFER(high), ISOKERN_BUFFER(middle)));
  SUCCEEDS(LAUNCH("gather", 4, ISOKERN_BUFFER(low), ISOKERN_BUFFER(high), ISOKERN_BUFFER(high)));
  isokern_buffer_destroy(low);
  isokern_buffer_destroy(middle);
  isokern_buffer_destroy(high);
}

static void failures_in_rust(void) {
  const uint32_t indices[] = {0, 1, 99, 2};
  SUCCEEDS(isokern_buffer_write(words, 0, 4, indices));
  const isokern_argument four = {sizeof four, bytes, .count = 16};
  FAILS(CHECK, "index out of bounds", LAUNCH("gather", 4, four, ISOKERN_BUFFER(words), ISOKERN_BUFFER(words)));
  FAILS(REJECTED, "`refuse`: not\\0today", isokern_device_launch(device, "refuse", 0, NULL, 0));
  FAILS(PANIC, "panicked: 3 is too many", LAUNCH("give_up", 3, ISOKERN_BUFFER(floats)));
  SUCCEEDS(LAUNCH("scale", 4, ISOKERN_BUFFER(floats), TWO));
}

static void pipeline_input(void) {
  isokern_arrays *output;
  const size_t three = 3, huge[] = {SIZE_MAX / 2 + 1, 2};
  const isokern_array valid = {sizeof valid, "cluster_time_flags", ISOKERN_TYPE_U32, 1, &three, memory, 12};
  isokern_array input[2] = {valid, valid};
#define RUN(count) isokern_pipeline_run(pipelines, "tpc-occupancy", input, count, NULL, &output)
  FAILS(REJECTED, "array `cluster_offsets`: is missing", RUN(1));
  FAILS(ARGUMENT, "it is given twice", RUN(2));
  *input = valid, input->bytes = 11;
  FAILS(ARGUMENT, "array `cluster_time_flags`: 11 bytes are not an array of u32 with shape [3]", RUN(1));
  *input = valid, input->rank = 2, input->shape = huge, input->bytes = 0;
  FAILS(ARGUMENT, "0 bytes are not an array", RUN(1));
  *input = valid, input->data = memory + 2;
  FAILS(ARGUMENT, "`data` is not aligned to 4", RUN(1));
  *input = valid, input->data = NULL;
  FAILS(ARGUMENT, "`data` is null", RUN(1));
  *input = valid, input->shape = NULL;
  FAILS(ARGUMENT, "`shape` is null", RUN(1));
  *input = valid, input->type = 0;
  FAILS(ARGUMENT, "0 is not an ISOKERN_TYPE_", RUN(1));
  FAILS(ARGUMENT, "holds at most", isokern_pipeline_generate("pixel-tracks", SIZE_MAX, 1, &output));
}

int main(void) {
  const isokern_device_options options = {.struct_size = sizeof options, .memory_limit = 65536};
  EXPECT(!*isokern_last_error());
  SUCCEEDS(isokern_device_open(NULL, "cpu", NULL, &pipelines));
  SUCCEEDS(isokern_device_open(test_kernels(), "cpu", &options, &device));
  SUCCEEDS(isokern_buffer_create(device, ISOKERN_TYPE_F32, 4, &floats));
  SUCCEEDS(isokern_buffer_create(device, ISOKERN_TYPE_U32, 4, &words));
  SUCCEEDS(isokern_buffer_create(device, ISOKERN_TYPE_BYTES, 64, &bytes));
  null_pointers();
  names_and_handles();
  sizes();
  revisions();
  alignment();
  types();
  aliases();
  failures_in_rust();
  pipeline_input();
  isokern_device_destroy(pipelines);
  isokern_device_destroy(device);
  isokern_buffer_destroy(floats);
  isokern_buffer_destroy(words);
  isokern_buffer_destroy(bytes);
}
