// STAND-IN, FOR TESTS ONLY: the part of the CUDA driver API that isokern calls. See gpu.hpp.
#include "gpu.hpp"

struct Context {
    int retained;
};

static bool started;
// Each device's primary context, and then those that the host program has made for itself.
static Context contexts[2 * DEVICES] = {{0}, {0}, {1}, {1}};
static thread_local Context* stack[8];
static thread_local int depth;
static size_t stack_limit = 1024;
constexpr int MULTIPROCESSORS = 8, RESIDENT_THREADS = 2048;

static int capability() { return atoi(setting("STAND_IN_CAPABILITY", "90")); }
static int current() { return depth ? (stack[depth - 1] - contexts) % DEVICES : -1; }

static Context* context_of(Object* stream) {
    require(stream && stream->kind == Object::STREAM, "the null stream would stall the host program");
    return &contexts[stream->device + DEVICES * stream->is_hosts];
}

static Backlog& pending(void* stream) {
    require(context_of((Object*)stream) == stack[depth - 1], "a stream was used in another context");
    return ((Object*)stream)->pending;
}

#define ON_DEVICE(device)                \
    Lock lock;                           \
    if (!started) return NOT_INITIALIZED; \
    if (device < 0 || device >= DEVICES) return INVALID_DEVICE

#define ENTER                                                           \
    Lock lock;                                                          \
    require(depth > 0, "a call was made with no context current");      \
    require(stack[depth - 1]->retained, "a released context was used"); \
    if (sticky) return sticky

#define NAME(cuda, hip) cuda
static int record(int status) { return status; }

extern "C" {
#include "calls.hpp"

int stand_in_current_device() { return current(); }

int stand_in_live_objects() {
    Lock lock;
    return live_objects() + contexts[0].retained + contexts[1].retained;
}

int cuGetErrorName(int status, const char** name) {
    *name = status == ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : nullptr;
    return *name ? SUCCESS : INVALID_VALUE;
}

int cuInit(unsigned flags) {
    Lock lock;
    int status = flags ? INVALID_VALUE : atoi(setting("STAND_IN_START", "0"));
    started = status == SUCCESS;
    return status;
}

int cuDriverGetVersion(int* version) {
    *version = atoi(setting("STAND_IN_VERSION", "99000"));
    return SUCCESS;
}

int cuDeviceGetCount(int* count) {
    ON_DEVICE(0);
    *count = DEVICES;
    return SUCCESS;
}

int cuDeviceGet(int* device, int ordinal) {
    ON_DEVICE(ordinal);
    *device = ordinal;
    return SUCCESS;
}

int cuDeviceGetName(char* name, int room, int device) {
    ON_DEVICE(device);
    strncpy(name, "stand-in", room);
    return SUCCESS;
}

int cuDeviceTotalMem_v2(size_t* bytes, int device) {
    ON_DEVICE(device);
    *bytes = MEMORY;
    return SUCCESS;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    enum { SHARED_PER_BLOCK = 8, WARP_SIZE = 10, PROCESSORS = 16, THREADS = 39, MAJOR = 75, MINOR = 76 };
    ON_DEVICE(device);
    switch (attribute) {
    case SHARED_PER_BLOCK: *value = 48 << 10; return SUCCESS;
    case WARP_SIZE: *value = 32; return SUCCESS;
    case PROCESSORS: *value = MULTIPROCESSORS; return SUCCESS;
    case THREADS: *value = RESIDENT_THREADS; return SUCCESS;
    case MAJOR: *value = capability() / 10; return SUCCESS;
    case MINOR: *value = capability() % 10; return SUCCESS;
    default: return INVALID_VALUE;
    }
}

int cuDevicePrimaryCtxRetain(Context** context, int device) {
    ON_DEVICE(device);
    *context = &contexts[device];
    contexts[device].retained++;
    return SUCCESS;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    ON_DEVICE(device);
    require(contexts[device].retained-- > 0, "a context was released twice");
    return SUCCESS;
}

int cuCtxPushCurrent_v2(Context* context) {
    Lock lock;
    require(context->retained && depth < 8, "a released context was pushed, or none is popped");
    stack[depth++] = context;
    return SUCCESS;
}

int cuCtxPopCurrent_v2(Context** context) {
    require(depth > 0, "a context was popped that was not pushed");
    *context = stack[--depth];
    return SUCCESS;
}

int cuCtxGetDevice(int* device) {
    ENTER;
    *device = current();
    return SUCCESS;
}

int cuCtxGetLimit(size_t* value, int limit) {
    ENTER;
    *value = stack_limit;
    return limit == 0 ? SUCCESS : INVALID_VALUE;
}

int cuCtxSetLimit(int limit, size_t value) {
    ENTER;
    waits++;
    size_t needed = value * MULTIPROCESSORS * RESIDENT_THREADS;
    for (Object& object : objects) needed += object.kind == Object::ALLOCATION ? object.size : 0;
    if (limit != 0 || needed > MEMORY) return limit ? INVALID_VALUE : OUT_OF_MEMORY;
    stack_limit = value;
    return SUCCESS;
}

int cuStreamGetCtx(Object* stream, Context** context) {
    Lock lock;
    if (!started) return NOT_INITIALIZED;
    if (!stream && !depth) return INVALID_CONTEXT;
    *context = context_of(stream);
    return SUCCESS;
}

int cuMemAlloc_v2(uint64_t* address, size_t size) {
    ENTER;
    waits++;
    return size ? allocate(address, size, current()) : INVALID_VALUE;
}

int cuMemAllocAsync(uint64_t* address, size_t size, void* stream) {
    ENTER;
    pending(stream);
    return size ? allocate(address, size, current()) : INVALID_VALUE;
}

int cuPointerGetAttribute(uint64_t* value, int attribute, uint64_t address) {
    enum { DEVICE_POINTER = 3, RANGE_START_ADDR = 11, RANGE_SIZE = 12 };
    ENTER;
    Object* allocation = owner(address, 1);
    if (attribute == DEVICE_POINTER) return resolve(*value = address, 1, current()) ? SUCCESS : INVALID_VALUE;
    if (!allocation || (attribute != RANGE_START_ADDR && attribute != RANGE_SIZE)) return INVALID_VALUE;
    *value = attribute == RANGE_SIZE ? allocation->size : uint64_t(allocation->bytes) ^ DEVICE_BIT;
    return SUCCESS;
}

int cuMemFree_v2(uint64_t address) {
    ENTER;
    waits++;
    return destroy(owner(address, 1), Object::ALLOCATION, current());
}

int cuEventCreate(Object** event, unsigned flags) {
    ENTER;
    require(flags == 0, "only events with timing are modelled");
    *event = create(Object::EVENT, current());
    return SUCCESS;
}

// A cubin must be for this very architecture. PTX may be for an older one.
int cuModuleLoadData(Object** module, const void* image) {
    constexpr uint16_t EM_CUDA = 190;
    ENTER;
    size_t size = elf_size(image, EM_CUDA);
    if (size) {
        char architecture[16];
        snprintf(architecture, sizeof architecture, "sm_%d", capability());
        if (!mentions(image, size, architecture)) return NO_BINARY_FOR_GPU;
    } else {
        const char* target = strstr((const char*)image, ".target sm_");
        if (!target || atoi(target + strlen(".target sm_")) > capability()) return NO_BINARY_FOR_GPU;
        size = strlen((const char*)image);
    }
    *module = load_module(image, size, current());
    return SUCCESS;
}

int cuLaunchKernel(Object* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                   unsigned bz, unsigned shared, void* stream, void** arguments, void** extra) {
    ENTER;
    require(size_t(stack_of_kernels()) <= stack_limit, "a launch would wait for a larger stack");
    return launch(pending(stream), current(), function, {gx, gy, gz}, {bx, by, bz}, shared, arguments, extra);
}
}
