use super::group::GroupCalls;
use super::warp::Warps;
use crate::Target;
use crate::ir::{AtomicOp, Scalar, Space};

/// All that differs between the targets. In a template, `$` stands for the operand.
pub(super) struct Dialect {
    /// C++ and C differ in how they write a struct's value.
    pub is_cpp: bool,
    /// The definitions that every source starts with.
    pub prelude: &'static str,
    pub no_contraction: &'static str,
    pub enable_f64: &'static str,
    pub enable_wide_atomics: &'static str,

    /// Of a literal of type `i64`, and in a `printf` conversion.
    pub long_suffix: &'static str,
    /// Of the math functions for `f32`.
    pub float_suffix: &'static str,
    /// Infinity and NaN as constant expressions, for `f32` and for `f64`.
    pub non_finite: [[&'static str; 2]; 2],
    /// For 32 and for 64 bits, as are the next three.
    pub to_bits: [&'static str; 2],
    pub from_bits: [&'static str; 2],
    pub count_ones: [&'static str; 2],
    pub leading_zeros: [&'static str; 2],
    /// PoCL drops the code around a rounding that it finds to be given NaN.
    pub rounds_nan: bool,
    /// Whether the source may meet AMD's compiler, which needs help to divide and to leave loops.
    pub may_reach_amd: bool,
    /// Whether it may meet it where isokern cannot repeat a pass. Loops then need
    /// [one exit](super::one_exit), and values a copy [for each lane](super::per_lane).
    pub is_compiled_in_one_go: bool,
    pub multiply_high: &'static str,
    pub atomic: fn(&AtomicOp, Scalar) -> String,
    /// Keeps a thread's accesses to global memory in order, as other blocks see them.
    pub fence: &'static str,

    pub inline_function: &'static str,
    pub outline_function: &'static str,
    /// For the one that reports a failure.
    pub report_function: &'static str,
    /// Starts the code for a failure, so that none of it is computed before the check.
    pub cold_path: &'static str,
    /// Starts the report, so that no loop around it works out the gate's address beforehand.
    pub cold_ticket: &'static str,
    pub constant: &'static str,
    /// Whether each constant lies in a function, which is how host and device can share one.
    pub constants_are_local: bool,
    pub shared: &'static str,
    /// What goes before the type that a pointer points to.
    pub qualifier: fn(Space) -> &'static str,
    pub restrict: &'static str,
    /// Whether a kernel is given whole buffers, and has to find where its views start.
    pub adds_offsets: bool,

    /// What goes before the entry's name, given the most threads and the fewest resident blocks.
    pub kernel: fn(u32, u32) -> String,
    /// What goes before that, for a processor to use its widest vectors.
    pub wide_vectors: &'static str,
    /// What goes there if every block has so many threads.
    pub exact_block_size: &'static str,
    /// A `u32`, as are the next three.
    pub thread: &'static str,
    pub block: &'static str,
    pub blocks: &'static str,
    pub block_size: &'static str,
    /// The thread's index in its run.
    pub item: &'static str,
    pub barrier: &'static str,
    /// Whether no barrier may be inside a branch. See [`lockstep`](super::lockstep).
    pub needs_lockstep: bool,
    /// Whether a barrier that votes costs little more than a plain one. AMD's waits three times.
    pub votes_cheaply: bool,
    /// Whether to ask for small loops to be [unrolled](super::unroll) in any kernel.
    pub unrolls: bool,
    pub warps: Warps,
    /// Only a dialect with the hardware's warps has groups.
    pub group: GroupCalls,
}

impl Dialect {
    pub fn of(target: Target) -> &'static Self {
        match target {
            Target::Cuda => &CUDA,
            Target::Hip => &HIP,
            Target::OpenCl => &OPENCL,
        }
    }
}

const CUDA: Dialect = Dialect {
    is_cpp: true,
    prelude: "\
typedef bool b8;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef signed char i8; typedef short i16; typedef int i32;
typedef unsigned long long u64; typedef long long i64; typedef float f32;
#define ASSERT_LAYOUT(T, size, align) static_assert(sizeof(T) == size && alignof(T) == align, #T)",
    no_contraction: "// For exact results: --fmad=false --prec-div=true --prec-sqrt=true --ftz=false",
    enable_f64: "",
    enable_wide_atomics: "",

    long_suffix: "ll",
    float_suffix: "f",
    // NVRTC has neither the macros nor the builtins.
    non_finite: [["(1.0f / 0.0f)", "(0.0f / 0.0f)"], ["(1.0 / 0.0)", "(0.0 / 0.0)"]],
    to_bits: ["__float_as_uint($)", "(u64)__double_as_longlong($)"],
    from_bits: ["__uint_as_float($)", "__longlong_as_double((i64)($))"],
    count_ones: ["(u32)__popc($)", "(u32)__popcll($)"],
    leading_zeros: ["(u32)__clz((i32)($))", "(u32)__clzll((i64)($))"],
    rounds_nan: true,
    may_reach_amd: false,
    is_compiled_in_one_go: false,
    multiply_high: "__umul64hi",
    atomic: |op, _| match op {
        AtomicOp::Swap => "atomicExch".to_owned(),
        AtomicOp::CompareSwap(_) => "atomicCAS".to_owned(),
        op => format!("atomic{op:?}"),
    },
    fence: "__threadfence();",

    inline_function: "static __device__ __forceinline__",
    outline_function: "static __device__ __noinline__",
    // A call would give the kernel a stack.
    report_function: "static __device__ __forceinline__",
    cold_path: "asm volatile(\"\");\n",
    cold_ticket: r#"asm volatile("" : "+r"(ticket));"#,
    // Not `__constant__`, which is small, and slow when threads read different elements.
    constant: "static __device__ const",
    constants_are_local: false,
    // Aligned, so that neighbouring elements can be read as one vector.
    shared: "__shared__ __attribute__((aligned(16)))",
    qualifier: |space| if matches!(space, Space::Constant | Space::Input) { "const " } else { "" },
    restrict: "__restrict__",
    adds_offsets: false,

    kernel: cuda_kernel,
    wide_vectors: "",
    exact_block_size: "",
    thread: "threadIdx.x",
    block: "blockIdx.x",
    blocks: "gridDim.x",
    block_size: "blockDim.x",
    // One run has too few threads for this to wrap.
    item: "(blockIdx.x * blockDim.x + threadIdx.x)",
    barrier: "__syncthreads();",
    needs_lockstep: false,
    votes_cheaply: true,
    unrolls: true,
    // NVRTC's optimiser does not take `warpSize` for a constant.
    warps: Warps::Hardware {
        size: "32u",
        shuffle: "__shfl_sync(~0u, $)",
        ballot: "(u64)__ballot_sync(~0u, $)",
    },
    group: GroupCalls {
        mask_type: "u32",
        mask_width: "32",
        barrier: "__syncwarp(rs_lanes);",
        ballot: "__ballot_sync(rs_lanes, $)",
        shuffle: "__shfl_sync(rs_lanes, $)",
    },
};

fn cuda_kernel(threads: u32, resident: u32) -> String {
    let resident = if resident == 0 { String::new() } else { format!(", {resident}") };
    format!("extern \"C\" __global__ void __launch_bounds__({threads}{resident})")
}

const HIP: Dialect = Dialect {
    no_contraction: "#pragma clang fp contract(off)",
    // HIP counts waves on each of a compute unit's four SIMDs, where CUDA counts blocks.
    kernel: |threads, resident| {
        const THREADS_FOR_ONE_WAVE_EACH: u32 = 4 * 64;
        const MOST_WAVES: u32 = 8;
        let waves = threads.saturating_mul(resident).div_ceil(THREADS_FOR_ONE_WAVE_EACH);
        cuda_kernel(threads, waves.min(MOST_WAVES))
    },
    cold_path: "",
    cold_ticket: "",
    may_reach_amd: true,
    votes_cheaply: false,
    warps: Warps::Hardware {
        size: "(u32)warpSize",
        shuffle: "__shfl($)",
        ballot: "(u64)__ballot($)",
    },
    // A wave keeps in step, so the barrier only holds the compiler back.
    group: GroupCalls {
        mask_type: "u64",
        mask_width: "warpSize",
        barrier: "__builtin_amdgcn_fence(__ATOMIC_RELEASE, \"wavefront\"); \
            __builtin_amdgcn_wave_barrier(); \
            __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, \"wavefront\");",
        ballot: "__ballot($)",
        shuffle: "__shfl($)",
    },
    ..CUDA
};

/// For a header, which has no kernel.
pub(super) const PORTABLE: Dialect = Dialect {
    prelude: include_str!("header/prelude.hpp"),
    may_reach_amd: true,
    is_compiled_in_one_go: true,
    long_suffix: "l",
    to_bits: ["rs_to_bits($)"; 2],
    from_bits: ["rs_to_f32($)", "rs_to_f64($)"],
    count_ones: ["rs_count_ones((u32)($))", "rs_count_ones((u64)($))"],
    leading_zeros: ["rs_leading_zeros((u32)($))", "rs_leading_zeros((u64)($))"],
    multiply_high: "rs_multiply_high",
    inline_function: "ISOKERN_FUNCTION",
    outline_function: "ISOKERN_OUTLINED",
    constant: "static const",
    constants_are_local: true,
    unrolls: false,
    ..CUDA
};

const OPENCL: Dialect = Dialect {
    is_cpp: false,
    prelude: "\
typedef uchar b8;
typedef uchar u8; typedef ushort u16; typedef uint u32; typedef ulong u64;
typedef char i8; typedef short i16; typedef int i32; typedef long i64; typedef float f32;
#define ASSERT_LAYOUT(T, size, align) \\
    typedef char T##_layout[sizeof(T) == size && __alignof__(T) == align ? 1 : -1]",
    no_contraction: "#pragma OPENCL FP_CONTRACT OFF",
    enable_f64: "#pragma OPENCL EXTENSION cl_khr_fp64 : enable",
    enable_wide_atomics: "\
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable",

    long_suffix: "l",
    float_suffix: "",
    non_finite: [["INFINITY", "(0.0f / 0.0f)"], ["INFINITY", "(0.0 / 0.0)"]],
    to_bits: ["as_uint($)", "as_ulong($)"],
    from_bits: ["as_float($)", "as_double($)"],
    count_ones: ["popcount($)", "(u32)popcount($)"],
    leading_zeros: ["clz($)", "(u32)clz($)"],
    rounds_nan: false,
    may_reach_amd: false,
    is_compiled_in_one_go: false,
    multiply_high: "mul_hi",
    atomic: |op, scalar| {
        let name = match op {
            AtomicOp::Swap => "xchg",
            AtomicOp::CompareSwap(_) => "cmpxchg",
            op => op.name(),
        };
        format!("{}_{name}", if scalar.size() == 8 { "atom" } else { "atomic" })
    },
    fence: "mem_fence(CLK_GLOBAL_MEM_FENCE);",

    inline_function: "static __attribute__((always_inline))",
    // Not `static`: the optimiser would then move the address of shared memory into the function,
    // where PoCL takes it for memory of the function's own.
    outline_function: "__attribute__((noinline))",
    // It keeps the loop for the lock away from PoCL's loops over a block's threads.
    report_function: "__attribute__((noinline))",
    cold_path: "",
    cold_ticket: "",
    constant: "__constant",
    constants_are_local: false,
    shared: "__local",
    qualifier: |space| match space {
        Space::Private => "",
        Space::Constant => "__constant ",
        Space::Shared => "__local ",
        Space::Input => "__global const ",
        Space::Output => "__global ",
    },
    restrict: "restrict",
    adds_offsets: true,

    kernel: |_, _| "__kernel void".to_owned(),
    // LLVM's own tuning for these processors stops at 256 bits, which suits most kernels better.
    wide_vectors: "\
#if defined(__clang__) && defined(__AVX512F__)
__attribute__((target(\"tune=x86-64\")))
#endif",
    exact_block_size: "__attribute__((reqd_work_group_size($, 1, 1)))",
    thread: "(u32)get_local_id(0)",
    block: "(u32)get_group_id(0)",
    blocks: "(u32)get_num_groups(0)",
    block_size: "(u32)get_local_size(0)",
    item: "get_global_id(0)",
    barrier: "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
    needs_lockstep: true,
    votes_cheaply: false,
    unrolls: false,
    warps: Warps::Simulated,
    group: CUDA.group,
};
