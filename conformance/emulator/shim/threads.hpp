// FOR TESTS ONLY: what CUDA and HIP give a kernel, for the host's C++ compiler.
// No system header is included, since reading one takes longer than compiling most kernels.

namespace __emulator {

using u32 = unsigned;
using u64 = unsigned long long;

// These three match src/protocol.rs.
enum Kind : u32 { BARRIER, SHUFFLE, BALLOT, UNDEFINED };

struct Request {
    Kind kind;
    u32 line;
    u64 lanes;
    u64 value;
    u32 source_lane;
    const char* fault;
};

struct Thread {
    u32 index, block, block_size, blocks, warp_width;
    const void* parameters;
    void* const* buffers;
    const void* yielder;
    u64 (*suspend)(const void* yielder, const Request*);
};

// A type of its own, so that no argument of a call can be taken for it.
enum Line : u32 {};

struct Index {
    u32 x, y, z;
};

static const Thread* current;

} // namespace __emulator

static __emulator::Index threadIdx, blockIdx, blockDim = {1, 1, 1}, gridDim = {1, 1, 1};
static int warpSize;

namespace __emulator {

// The other threads of the block run before this returns.
static u64 wait(Request request) {
    const Thread* self = current;
    u64 reply = self->suspend(self->yielder, &request);
    current = self;
    threadIdx.x = self->index;
    return reply;
}

static u32 lane() { return threadIdx.x % warpSize; }

// A lane that does not exist gives the caller's own value back.
template <class T> static T shuffle(u64 lanes, T value, u32 source, u32 line) {
    u64 bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    bits = wait({SHUFFLE, line, lanes, bits, source < u32(warpSize) ? source : lane()});
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

} // namespace __emulator

#define __global__
#define __device__
#define __constant__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __builtin_assume(truth) ((truth) ? (void)0 : __builtin_trap())
// A section of its own lets the emulator measure shared memory, and dirty it between blocks.
#define __shared__ static __attribute__((section("emulator_shared")))

#define EMULATOR_LINE __emulator::Line line = __emulator::Line(__builtin_LINE())

static inline int __syncthreads_count(int predicate, EMULATOR_LINE) {
    return __emulator::wait({__emulator::BARRIER, line, 0, predicate != 0});
}
static inline int __syncthreads_or(int predicate, EMULATOR_LINE) { return __syncthreads_count(predicate, line) != 0; }
static inline int __syncthreads_and(int predicate, EMULATOR_LINE) { return __syncthreads_count(!predicate, line) == 0; }
static inline void __syncthreads(EMULATOR_LINE) { __syncthreads_count(0, line); }

// A kernel whose blocks are groups hides this with the lanes of its own.
static const unsigned long long rs_lanes = ~0ull;

namespace __emulator {
template <class T> static T shuffle_within(u64 lanes, T value, u32 source, u32 width = warpSize, EMULATOR_LINE) {
    return shuffle(lanes, value, lane() / width * width + source % width, line);
}
static inline u64 ballot(u64 lanes, bool vote, EMULATOR_LINE) { return wait({BALLOT, line, lanes, vote}); }
} // namespace __emulator
