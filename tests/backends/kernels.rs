use isokern_runtime::Target;

/// The one body that the stand-in drivers know the effect of.
pub const AFFINE: &str = "out[i] = in ? in[i] * p.a + p.b : p.b;";

/// `a * a - b`, in separate statements as the printer may write it.
pub const SQUARE_MINUS: &str =
    "float a = FLOAT(p.a); float square = a * a; out[i] = BITS(square - FLOAT(p.b));";

pub const DIVIDE: &str = "out[i] = BITS(FLOAT(in[i]) / FLOAT(p.a));";

pub const SQUARE_ROOT: &str = "out[i] = BITS(sqrt(FLOAT(in[i])));";

/// Needs 64 MiB of shared memory.
pub const OVERSIZED: &str =
    "SHARED unsigned tile[1 << 24]; tile[in[i]] = i; BARRIER; out[i] = tile[p.a];";

const CUDA_OR_HIP: &str = r#"
#define FLOAT __uint_as_float
#define BITS __float_as_uint
#define SHARED __shared__
#define BARRIER __syncthreads()
struct Parameters { unsigned a, b; };
extern "C" __global__ void __launch_bounds__(256)
entry(Parameters p, unsigned* __restrict__ out, const unsigned* __restrict__ in) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
"#;

const OPENCL: &str = "
#define FLOAT as_float
#define BITS as_uint
#define SHARED __local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
typedef struct { unsigned a, b; } Parameters;
__kernel void
entry(Parameters p, __global unsigned* out, __global const unsigned* in) {
    unsigned i = get_global_id(0);
";

/// A kernel called `entry`, with `body` from line 10 on.
pub fn kernel(target: Target, body: &str) -> String {
    let head = if target == Target::OpenCl { OPENCL } else { CUDA_OR_HIP };
    format!("{head}{body}\n}}\n")
}

/// A kernel that keeps more values alive than a thread in a block of 1024 has registers.
pub fn spilling() -> String {
    let body = "unsigned values[140];
        #pragma unroll
        for (int k = 0; k < 140; k++) values[k] = ((const volatile unsigned*)in)[i + k];
        #pragma unroll
        for (int k = 0; k < 140; k++) ((volatile unsigned*)out)[i] = values[k];";
    kernel(Target::Cuda, body).replace("__launch_bounds__(256)", "__launch_bounds__(1024, 1)")
}
