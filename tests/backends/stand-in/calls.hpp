// STAND-IN, FOR TESTS ONLY: the calls that differ only in their names, CUDA's first. See gpu.hpp.

int NAME(cuStreamCreate, hipStreamCreateWithFlags)(Object** stream, unsigned flags) {
    ENTER;
    require(flags == 1, "a blocking stream would wait for the host program's null stream");
    *stream = create(Object::STREAM, current());
    return SUCCESS;
}

int NAME(cuStreamDestroy_v2, hipStreamDestroy)(Object* stream) {
    ENTER;
    return destroy(stream, Object::STREAM, current());
}

int NAME(cuStreamSynchronize, hipStreamSynchronize)(Object* stream) {
    ENTER;
    return record(synchronize(pending(stream)));
}

int NAME(cuStreamQuery, hipStreamQuery)(Object* stream) {
    ENTER;
    return record(pending(stream).count ? NOT_READY : SUCCESS);
}

int NAME(cuEventRecord, hipEventRecord)(Object* event, Object* stream) {
    ENTER;
    return record(record_event(event, pending(stream), current()));
}

int NAME(cuEventElapsedTime, hipEventElapsedTime)(float* milliseconds, Object* start, Object* end) {
    ENTER;
    return record(elapsed_time(milliseconds, start, end));
}

int NAME(cuEventDestroy_v2, hipEventDestroy)(Object* event) {
    ENTER;
    return destroy(event, Object::EVENT, current());
}

int NAME(cuMemHostRegister_v2, hipHostRegister)(void* start, size_t size, unsigned flags) {
    ENTER;
    return record(pin(start, size, flags, current()));
}

int NAME(cuMemHostUnregister, hipHostUnregister)(void* start) {
    ENTER;
    return destroy(pinned(start), Object::PINNED, current());
}

int NAME(cuMemFreeAsync, hipFreeAsync)(uint64_t address, Object* stream) {
    ENTER;
    return record(free_in_order(pending(stream), address));
}

int NAME(cuMemsetD8Async, hipMemsetD8Async)(uint64_t to, unsigned char value, size_t size, Object* stream) {
    ENTER;
    return record(enqueue(pending(stream), {Work::FILL, resolve(to, size, current()), nullptr, size, {value}}));
}

int NAME(cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync)(uint64_t to, const void* from, size_t size, Object* stream) {
    ENTER;
    return record(enqueue(pending(stream), {Work::COPY, resolve(to, size, current()), from, size}));
}

int NAME(cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync)(void* to, uint64_t from, size_t size, Object* stream) {
    ENTER;
    return record(enqueue(pending(stream), {Work::COPY, to, resolve(from, size, current()), size}));
}

int NAME(cuModuleUnload, hipModuleUnload)(Object* module) {
    ENTER;
    return destroy(module, Object::MODULE, current());
}

int NAME(cuModuleGetFunction, hipModuleGetFunction)(Object** function, Object* module, const char* name) {
    ENTER;
    return record(get_function(function, module, name));
}

int NAME(cuFuncGetAttribute, hipFuncGetAttribute)(int* value, int attribute, Object* function) {
    ENTER;
    return record(get_function_attribute(value, attribute, function));
}
