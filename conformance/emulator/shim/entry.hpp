
// Follows the kernel, whose name is EMULATOR_ENTRY.
namespace __emulator {

template <class Parameters, class... Buffers, class... Given>
static inline void call(void (*kernel)(Parameters, Buffers...), const Thread* thread, Given... given) {
    if constexpr (sizeof...(given) < sizeof...(Buffers))
        call(kernel, thread, given..., thread->buffers[sizeof...(given)]);
    else
        kernel(*(const Parameters*)thread->parameters, (Buffers)given...);
}

// This matches src/protocol.rs.
struct Exports {
    void (*run_thread)(const Thread*);
    char *shared_start, *shared_end;
    __SIZE_TYPE__ parameter_size, buffer_count;
};

// Weak, since a kernel without shared memory has no such section.
extern "C" __attribute__((weak, visibility("hidden"))) char __start_emulator_shared[], __stop_emulator_shared[];

static void run_thread(const Thread* thread) {
    current = thread;
    threadIdx.x = thread->index;
    blockIdx.x = thread->block;
    blockDim.x = thread->block_size;
    gridDim.x = thread->blocks;
    warpSize = thread->warp_width;
    call(::EMULATOR_ENTRY, thread);
}

template <class Parameters, class... Buffers> static Exports exports(void (*)(Parameters, Buffers...)) {
    return {run_thread, __start_emulator_shared, __stop_emulator_shared, sizeof(Parameters), sizeof...(Buffers)};
}

extern "C" __attribute__((visibility("default"))) Exports emulator_exports() { return exports(::EMULATOR_ENTRY); }

} // namespace __emulator
