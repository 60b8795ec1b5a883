// STAND-IN, FOR TESTS ONLY: the model of a GPU that cuda.cpp and hip.cpp share.
//
// It holds the host code to the rules that both vendors document. Memory starts dirty and belongs
// to one device, work is put off until its stream is waited for, and a fault is sticky. What a real
// driver answers with a status gets that status; what it leaves undefined ends the process.
// It runs no device code: a kernel named `entry`, or with `affine` in its name, has the effect of
// the tests' kernel of that name, and any other has none.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <pthread.h>
#include <unistd.h>

// The two vendors agree on these numbers.
enum Status {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NOT_INITIALIZED = 3,
    INVALID_DEVICE = 101,
    INVALID_CONTEXT = 201,
    NO_BINARY_FOR_GPU = 209,
    INVALID_HANDLE = 400,
    NOT_FOUND = 500,
    NOT_READY = 600,
    ILLEGAL_ADDRESS = 700,
};

constexpr int DEVICES = 2;
constexpr size_t MEMORY = size_t(1) << 30;
constexpr int LAUNCH_BOUND = 256;

inline void require(bool rule, const char* otherwise) {
    if (!rule) {
        fprintf(stderr, "stand-in driver: %s\n", otherwise);
        abort();
    }
}

inline const char* setting(const char* name, const char* fallback) {
    const char* value = getenv(name);
    return value ? value : fallback;
}

struct Lock {
    static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    Lock() { pthread_mutex_lock(&mutex); }
    ~Lock() { pthread_mutex_unlock(&mutex); }
};

struct Object;

// One operation that was enqueued and has not happened yet.
struct Work {
    enum { COPY, FILL, LAUNCH, FREE } kind;
    void* to;
    const void* from;
    size_t count;
    uint32_t parameters[2];
    // The module of a launch, or the allocation to free.
    Object* object;
    // Of a kernel that refuses the input `UNLUCKY`.
    uint32_t* status;
    uint32_t ticket;
};

constexpr uint32_t UNLUCKY = 13;

// The work of one stream, in order.
struct Backlog {
    Work* all;
    size_t count;
};

struct Object {
    enum Kind { FREE, ALLOCATION, MODULE, STREAM, EVENT, PINNED } kind;
    int device;
    char* bytes;
    size_t size;
    Backlog pending;
    // Of an event: the work that was ahead of it when it was recorded.
    const Backlog* follows;
    // Of a module.
    enum { IDLE, HAND_WRITTEN, AFFINE, CHECKED_AFFINE } effect;
    int launches_in_flight;
    // The host program made it, and isokern may only borrow it.
    bool is_hosts;
};

inline Object objects[1024];
inline Status sticky = SUCCESS;

// The calls that wait for the device, or that the vendors document as possibly doing so.
inline int waits;
inline int launches;
inline int filled_bytes;
// While it is set, the device does nothing, and a wait for a stream does not end.
inline bool is_held;

inline Object* create(Object::Kind kind, int device) {
    for (Object& object : objects)
        if (object.kind == Object::FREE) return &(object = Object{kind, device});
    require(false, "objects are leaking");
    return nullptr;
}

inline Status destroy(Object* object, Object::Kind kind, int device) {
    require(object && object->kind == kind, "something was released twice");
    require(object->device == device, "something was released with another device current");
    require(!object->is_hosts, "something of the host program's was released");
    require(!object->pending.count, "a stream was released with work in flight");
    require(!object->launches_in_flight, "a module was unloaded with work in flight");
    free(object->bytes);
    *object = Object{};
    return SUCCESS;
}

// Device addresses have their top bit set, so the host faults if it dereferences one.
constexpr uint64_t DEVICE_BIT = uint64_t(1) << 63;

inline Object* owner(uint64_t address, size_t size) {
    uint64_t start = address ^ DEVICE_BIT;
    for (Object& object : objects) {
        uint64_t offset = start - uint64_t(object.bytes);
        if (object.kind == Object::ALLOCATION && offset < object.size && size <= object.size - offset)
            return &object;
    }
    return nullptr;
}

// Where the host finds a range of the device's memory, or null if the device has no such range.
inline void* resolve(uint64_t address, size_t size, int device) {
    Object* object = owner(address, size);
    return object && object->device == device ? (void*)(address ^ DEVICE_BIT) : nullptr;
}

inline Status allocate(uint64_t* address, size_t size, int device) {
    if (size > MEMORY) return OUT_OF_MEMORY;
    Object* object = create(Object::ALLOCATION, device);
    object->bytes = (char*)memset(malloc(size), 0xD1, size);
    object->size = size;
    *address = uint64_t(object->bytes) ^ DEVICE_BIT;
    return SUCCESS;
}

inline Status enqueue(Backlog& pending, Work work) {
    if (!work.to || (work.kind == Work::COPY && !work.from)) return INVALID_VALUE;
    pending.all = (Work*)realloc(pending.all, (pending.count + 1) * sizeof work);
    pending.all[pending.count++] = work;
    return SUCCESS;
}

inline Status free_in_order(Backlog& pending, uint64_t address) {
    Object* allocation = owner(address, 1);
    return enqueue(pending, {Work::FREE, allocation, nullptr, 0, {}, allocation});
}

inline void perform(const Work& work) {
    if (work.kind == Work::COPY) memcpy(work.to, work.from, work.count);
    if (work.kind == Work::FILL) filled_bytes += work.count;
    if (work.kind == Work::FILL) memset(work.to, work.parameters[0], work.count);
    if (work.kind == Work::FREE) destroy(work.object, Object::ALLOCATION, work.object->device);
    if (work.kind != Work::LAUNCH) return;
    work.object->launches_in_flight--;
    require(owner(uint64_t(work.to) ^ DEVICE_BIT, 1), "memory was freed with work in flight");
    auto [scale, offset] = work.parameters;
    auto* in = (const uint32_t*)work.from;
    // The gates of the status, as printed source uses them.
    uint32_t* gates = work.status ? work.status + 32 : nullptr;
    if (gates && gates[work.ticket & 1]) {
        gates[~work.ticket & 1] = gates[work.ticket & 1];
        return;
    }
    for (size_t i = 0; i < work.count; i++) {
        if (work.object->effect == Object::CHECKED_AFFINE && in[i] == UNLUCKY) {
            *work.status = 1;
            gates[~work.ticket & 1] = work.ticket;
        } else {
            ((uint32_t*)work.to)[i] = in ? in[i] * scale + offset : offset;
        }
    }
}

// The caller holds the lock.
inline Status synchronize(Backlog& pending) {
    waits++;
    while (is_held) {
        pthread_mutex_unlock(&Lock::mutex);
        usleep(1000);
        pthread_mutex_lock(&Lock::mutex);
    }
    for (size_t i = 0; i < pending.count; i++) perform(pending.all[i]);
    free(pending.all);
    pending = Backlog{};
    return sticky;
}

inline Status record_event(Object* event, const Backlog& pending, int device) {
    if (event->kind != Object::EVENT || event->device != device) return INVALID_HANDLE;
    event->follows = &pending;
    event->size = pending.count ? pending.all[pending.count - 1].count : 0;
    return SUCCESS;
}

// Each thread of a launch takes a millisecond.
inline Status elapsed_time(float* milliseconds, Object* start, Object* end) {
    if (!start->follows || !end->follows) return INVALID_HANDLE;
    *milliseconds = float(end->size) - float(start->size);
    return end->follows->count ? NOT_READY : SUCCESS;
}

inline Object* pinned(void* start) {
    for (Object& object : objects)
        if (object.kind == Object::PINNED && object.size == size_t(start)) return &object;
    return nullptr;
}

inline Status pin(void* start, size_t size, unsigned flags, int device) {
    if (!size || flags || pinned(start)) return INVALID_VALUE;
    create(Object::PINNED, device)->size = size_t(start);
    return SUCCESS;
}

inline Status get_function(Object** function, Object* module, const char* name) {
    require(module->kind == Object::MODULE, "a module was used after it was unloaded");
    *function = module;
    if (strcmp(name, "entry") == 0) module->effect = Object::HAND_WRITTEN;
    if (strstr(name, "affine")) module->effect = Object::AFFINE;
    if (strstr(name, "checked_affine")) module->effect = Object::CHECKED_AFFINE;
    return memmem(module->bytes, module->size, name, strlen(name)) ? SUCCESS : NOT_FOUND;
}

inline Object* load_module(const void* image, size_t size, int device) {
    waits++;
    Object* module = create(Object::MODULE, device);
    module->bytes = (char*)memcpy(malloc(size), image, size);
    module->size = size;
    return module;
}

inline int stack_of_kernels() { return atoi(setting("STAND_IN_STACK", "0")); }

inline Status get_function_attribute(int* value, int attribute, Object* function) {
    enum { MAX_THREADS_PER_BLOCK = 0, LOCAL_SIZE_BYTES = 3 };
    *value = attribute == LOCAL_SIZE_BYTES ? stack_of_kernels() : LAUNCH_BOUND;
    bool known = attribute == MAX_THREADS_PER_BLOCK || attribute == LOCAL_SIZE_BYTES;
    return known && function->kind == Object::MODULE ? SUCCESS : INVALID_VALUE;
}

struct Extent {
    unsigned x, y, z;
};

inline Status launch(Backlog& pending, int device, Object* function, Extent grid, Extent block,
                     unsigned dynamic_shared, void** arguments, void** extra) {
    if (function->kind != Object::MODULE || function->device != device) return INVALID_HANDLE;
    require(grid.y == 1 && grid.z == 1 && block.y == 1 && block.z == 1, "only x is modelled");
    if (grid.x == 0 || grid.x > INT32_MAX || block.x == 0 || block.x > LAUNCH_BOUND)
        return INVALID_VALUE;
    if (dynamic_shared != 0 || !arguments || extra) return INVALID_VALUE;

    launches++;
    if (function->effect == Object::IDLE) return SUCCESS;
    Work work{Work::LAUNCH, nullptr, nullptr, size_t(grid.x) * block.x, {}, function};
    auto* parameters = (const uint64_t*)arguments[0];
    auto** pointers = (uint64_t**)arguments + 1;
    // A printed kernel has four words before its arguments, and a status before its buffers.
    if (function->effect != Object::HAND_WRITTEN) {
        work.count = parameters[1] - parameters[0];
        work.ticket = parameters[3];
        parameters += 4;
        work.status = (uint32_t*)resolve(**pointers++, 136, device);
        require(work.status, "a printed kernel has no status");
    }
    memcpy(work.parameters, parameters, sizeof work.parameters);
    uint64_t out = *pointers[0], in = *pointers[1];
    work.to = resolve(out, 4 * work.count, device);
    work.from = resolve(in, 4 * work.count, device);
    if (work.to && (work.from || !in)) {
        function->launches_in_flight++;
        return enqueue(pending, work);
    }
    // The launch itself succeeds, and the fault shows at the next call.
    sticky = ILLEGAL_ADDRESS;
    return SUCCESS;
}

// The size of an ELF file for the given machine, or 0 for anything else. Drivers get no size either.
inline size_t elf_size(const void* image, uint16_t machine) {
    auto field = [=](int offset, int size) {
        uint64_t value = 0;
        memcpy(&value, (const char*)image + offset, size);
        return value;
    };
    if (memcmp(image, "\177ELF", 4) != 0 || field(18, 2) != machine) return 0;
    uint64_t section_table = field(40, 8), section_size = field(58, 2), sections = field(60, 2);
    return section_table + section_size * sections;
}

inline bool mentions(const void* image, size_t size, const char* text) {
    return memmem(image, size, text, strlen(text));
}

inline int live_objects() {
    int count = 0;
    for (Object& object : objects) count += object.kind != Object::FREE && !object.is_hosts;
    return count;
}

// What the tests call in the part of a host program, and to watch the device.
extern "C" {

Object* stand_in_host_stream(int device) {
    Lock lock;
    Object* stream = create(Object::STREAM, device);
    stream->is_hosts = true;
    return stream;
}

uint64_t stand_in_host_memory(int device, const void* contents, size_t size) {
    Lock lock;
    uint64_t address;
    allocate(&address, size, device);
    Object* allocation = owner(address, size);
    allocation->is_hosts = true;
    memcpy(allocation->bytes, contents, size);
    return address;
}

// What the memory holds now, whatever is still to be done to it.
void stand_in_peek(void* to, uint64_t address, size_t size) {
    Lock lock;
    memcpy(to, (const void*)(address ^ DEVICE_BIT), size);
}

void stand_in_host_waits(Object* stream) {
    Lock lock;
    synchronize(stream->pending);
}

int stand_in_waits() {
    Lock lock;
    return waits;
}

int stand_in_launches() {
    Lock lock;
    return launches;
}

int stand_in_filled_bytes() {
    Lock lock;
    return filled_bytes;
}

int stand_in_toggle_hold() {
    Lock lock;
    return is_held = !is_held;
}
}
