// STAND-IN, FOR TESTS ONLY: the part of the HIP runtime that isokern calls. See gpu.hpp.
#include "gpu.hpp"

#ifndef VERSION
#define VERSION 70000000
#endif

static thread_local int chosen_device, last_error;

static int current() { return chosen_device; }
static const char* target() { return setting("STAND_IN_TARGET", "gfx90a:sramecc+:xnack-"); }

static Backlog& pending(Object* stream) {
    static Backlog null_stream;
    if (!stream && getenv("STAND_IN_LENDS_NULL_STREAM")) return null_stream;
    require(stream && stream->kind == Object::STREAM, "the null stream would stall the host program");
    require(stream->device == current(), "a stream was used with another device current");
    return stream->pending;
}

// An error stays with its thread until it is fetched.
static int record(int status) {
    if (status) last_error = status;
    return status;
}

#define ENTER  \
    Lock lock; \
    if (sticky) return record(sticky)

#define NAME(cuda, hip) hip

extern "C" {
#include "calls.hpp"

int stand_in_current_device() { return current(); }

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
    *device = current();
    return SUCCESS;
}

int hipSetDevice(int device) {
    if (device < 0 || device >= DEVICES) return record(INVALID_DEVICE);
    chosen_device = device;
    return SUCCESS;
}

int hipStreamGetDevice(Object* stream, int* device) {
    ENTER;
    *device = stream ? stream->device : current();
    return SUCCESS;
}

int hipRuntimeGetVersion(int* version) {
    *version = VERSION;
    return SUCCESS;
}

int hipEventCreate(Object** event) {
    ENTER;
    *event = create(Object::EVENT, current());
    return SUCCESS;
}

int hipMalloc(uint64_t* address, size_t size) {
    ENTER;
    waits++;
    *address = 0;
    return size ? record(allocate(address, size, current())) : SUCCESS;
}

int hipFree(uint64_t address) {
    ENTER;
    waits++;
    return address ? destroy(owner(address, 1), Object::ALLOCATION, current()) : SUCCESS;
}

int hipMallocAsync(uint64_t* address, size_t size, Object* stream) {
    ENTER;
    pending(stream);
    *address = 0;
    return size ? record(allocate(address, size, current())) : SUCCESS;
}

int hipMemGetAddressRange(uint64_t* start, size_t* size, uint64_t address) {
    ENTER;
    Object* allocation = owner(address, 1);
    if (!allocation) return record(NOT_FOUND);
    *start = uint64_t(allocation->bytes) ^ DEVICE_BIT;
    *size = allocation->size;
    return SUCCESS;
}

int hipPointerGetAttribute(int* value, int attribute, uint64_t address) {
    enum { MEMORY_TYPE = 2, IS_MANAGED = 8, DEVICE_ORDINAL = 9, DEVICE_MEMORY = 2 };
    ENTER;
    Object* allocation = owner(address, 1);
    require(allocation, "ROCm's versions differ on an unknown address");
    *value = attribute == MEMORY_TYPE ? DEVICE_MEMORY : attribute == IS_MANAGED ? 0 : allocation->device;
    bool known = attribute == MEMORY_TYPE || attribute == IS_MANAGED || attribute == DEVICE_ORDINAL;
    return known ? SUCCESS : record(INVALID_VALUE);
}

int hipModuleLoadData(Object** module, const void* image) {
    constexpr uint16_t EM_AMDGPU = 224;
    ENTER;
    // Code runs if it names the device's features, or none.
    size_t size = elf_size(image, EM_AMDGPU);
    char with_features[64];
    int length = strcspn(target(), ":");
    snprintf(with_features, sizeof with_features, "%.*s:", length, target());
    bool has_features = mentions(image, size, with_features);
    with_features[length] = 0;
    if (!mentions(image, size, has_features ? target() : with_features)) return record(NO_BINARY_FOR_GPU);
    *module = load_module(image, size, current());
    return SUCCESS;
}

int hipModuleLaunchKernel(Object* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                          unsigned by, unsigned bz, unsigned shared, Object* stream,
                          void** arguments, void** extra) {
    ENTER;
    if (uint64_t(gx) * bx > UINT32_MAX) return record(INVALID_VALUE);
    return record(launch(pending(stream), current(), function, {gx, gy, gz}, {bx, by, bz}, shared, arguments, extra));
}
}
