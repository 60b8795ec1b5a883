// STAND-IN, FOR TESTS ONLY: the part of the HIP runtime that isokern calls. See gpu.hpp.
#include "gpu.hpp"

#ifndef VERSION
#define VERSION 70000000
#endif

static thread_local int current;
static thread_local int last_error;

static const char* target() { return setting("STAND_IN_TARGET", "gfx90a:sramecc+:xnack-"); }

static Backlog& pending(Object* stream) {
    static Backlog null_stream;
    if (!stream && getenv("STAND_IN_LENDS_NULL_STREAM")) return null_stream;
    require(stream && stream->kind == Object::STREAM, "the null stream would stall the host program");
    require(stream->device == current, "a stream was used with another device current");
    return stream->pending;
}

// An error stays with its thread until it is fetched.
static int record(int status) {
    if (status) last_error = status;
    return status;
}

#define ALIVE  \
    Lock lock; \
    if (sticky) return record(sticky)

extern "C" {

int stand_in_current_device() { return current; }

int stand_in_live_objects() {
    Lock lock;
    return live_objects();
}

const char* hipGetErrorName(int status) {
    return status == ILLEGAL_ADDRESS ? "hipErrorIllegalAddress" : "hipErrorUnknown";
}

int hipGetLastError() {
    int status = last_error;
    last_error = SUCCESS;
    return status;
}

int hipGetDeviceCount(int* count) {
    *count = DEVICES;
    return SUCCESS;
}

// The offsets are those of hipDeviceProp_tR0600 in the headers of ROCm 6.3 and 7.
int hipGetDevicePropertiesR0600(char* properties, int device) {
    enum { TOTAL_GLOBAL_MEM = 288, SHARED_MEM_PER_BLOCK = 296, WARP_SIZE = 308, GCN_ARCH_NAME = 1160 };
    if (device < 0 || device >= DEVICES) return record(INVALID_DEVICE);
    memset(properties, 0xD1, 1472);
    strcpy(properties, "stand-in");
    *(size_t*)(properties + TOTAL_GLOBAL_MEM) = MEMORY;
    *(size_t*)(properties + SHARED_MEM_PER_BLOCK) = 64 << 10;
    *(int*)(properties + WARP_SIZE) = 64;
    strcpy(properties + GCN_ARCH_NAME, target());
    return SUCCESS;
}

int hipGetDevice(int* device) {
    *device = current;
    return SUCCESS;
}

int hipSetDevice(int device) {
    if (device < 0 || device >= DEVICES) return record(INVALID_DEVICE);
    current = device;
    return SUCCESS;
}

int hipStreamCreateWithFlags(Object** stream, unsigned flags) {
    ALIVE;
    require(flags == 1, "a blocking stream would wait for the host program's null stream");
    *stream = create(Object::STREAM, current);
    return SUCCESS;
}

int hipStreamGetDevice(Object* stream, int* device) {
    ALIVE;
    *device = stream ? stream->device : current;
    return SUCCESS;
}

int hipStreamSynchronize(Object* stream) {
    ALIVE;
    return record(synchronize(pending(stream)));
}

int hipStreamQuery(Object* stream) {
    ALIVE;
    return record(pending(stream).count ? NOT_READY : SUCCESS);
}

int hipStreamDestroy(Object* stream) {
    ALIVE;
    return destroy(stream, Object::STREAM, current);
}

int hipRuntimeGetVersion(int* version) {
    *version = VERSION;
    return SUCCESS;
}

int hipEventCreate(Object** event) {
    ALIVE;
    *event = create(Object::EVENT, current);
    return SUCCESS;
}

int hipEventRecord(Object* event, Object* stream) {
    ALIVE;
    return record(record_event(event, pending(stream), current));
}

int hipEventElapsedTime(float* milliseconds, Object* start, Object* end) {
    ALIVE;
    return record(elapsed_time(milliseconds, start, end));
}

int hipEventDestroy(Object* event) {
    ALIVE;
    return destroy(event, Object::EVENT, current);
}

int hipHostRegister(void* start, size_t size, unsigned flags) {
    ALIVE;
    return record(pin(start, size, flags, current));
}

int hipHostUnregister(void* start) {
    ALIVE;
    return destroy(pinned(start), Object::PINNED, current);
}

int hipMalloc(uint64_t* address, size_t size) {
    ALIVE;
    waits++;
    *address = 0;
    return size ? record(allocate(address, size, current)) : SUCCESS;
}

int hipFree(uint64_t address) {
    ALIVE;
    waits++;
    return address ? destroy(owner(address, 1), Object::ALLOCATION, current) : SUCCESS;
}

int hipMallocAsync(uint64_t* address, size_t size, Object* stream) {
    ALIVE;
    pending(stream);
    *address = 0;
    return size ? record(allocate(address, size, current)) : SUCCESS;
}

int hipFreeAsync(uint64_t address, Object* stream) {
    ALIVE;
    return record(free_in_order(pending(stream), address));
}

int hipMemGetAddressRange(uint64_t* start, size_t* size, uint64_t address) {
    ALIVE;
    Object* allocation = owner(address, 1);
    if (!allocation) return record(NOT_FOUND);
    *start = uint64_t(allocation->bytes) ^ DEVICE_BIT;
    *size = allocation->size;
    return SUCCESS;
}

int hipPointerGetAttribute(int* value, int attribute, uint64_t address) {
    enum { MEMORY_TYPE = 2, IS_MANAGED = 8, DEVICE_ORDINAL = 9, DEVICE_MEMORY = 2 };
    ALIVE;
    Object* allocation = owner(address, 1);
    require(allocation, "ROCm's versions differ on an unknown address");
    *value = attribute == MEMORY_TYPE ? DEVICE_MEMORY : attribute == IS_MANAGED ? 0 : allocation->device;
    bool known = attribute == MEMORY_TYPE || attribute == IS_MANAGED || attribute == DEVICE_ORDINAL;
    return known ? SUCCESS : record(INVALID_VALUE);
}

int hipMemsetD8Async(uint64_t to, unsigned char value, size_t size, Object* stream) {
    ALIVE;
    return record(enqueue(pending(stream), {Work::FILL, resolve(to, size, current), nullptr, size, {value}}));
}

int hipMemcpyHtoDAsync(uint64_t to, const void* from, size_t size, Object* stream) {
    ALIVE;
    return record(enqueue(pending(stream), {Work::COPY, resolve(to, size, current), from, size}));
}

int hipMemcpyDtoHAsync(void* to, uint64_t from, size_t size, Object* stream) {
    ALIVE;
    return record(enqueue(pending(stream), {Work::COPY, to, resolve(from, size, current), size}));
}

int hipModuleLoadData(Object** module, const void* image) {
    constexpr uint16_t EM_AMDGPU = 224;
    ALIVE;
    // Code runs if it names the device's features, or none.
    size_t size = elf_size(image, EM_AMDGPU);
    char with_features[64];
    int length = strcspn(target(), ":");
    snprintf(with_features, sizeof with_features, "%.*s:", length, target());
    bool has_features = mentions(image, size, with_features);
    with_features[length] = 0;
    if (!mentions(image, size, has_features ? target() : with_features)) return record(NO_BINARY_FOR_GPU);
    *module = load_module(image, size, current);
    return SUCCESS;
}

int hipModuleUnload(Object* module) {
    ALIVE;
    return destroy(module, Object::MODULE, current);
}

int hipModuleGetFunction(Object** function, Object* module, const char* name) {
    ALIVE;
    return record(get_function(function, module, name));
}

int hipFuncGetAttribute(int* value, int attribute, Object* function) {
    ALIVE;
    return record(get_function_attribute(value, attribute, function));
}

int hipModuleLaunchKernel(Object* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                          unsigned by, unsigned bz, unsigned shared, Object* stream,
                          void** arguments, void** extra) {
    ALIVE;
    if (uint64_t(gx) * bx > UINT32_MAX) return record(INVALID_VALUE);
    return record(launch(pending(stream), current, function, {gx, gy, gz}, {bx, by, bz}, shared, arguments, extra));
}
}
