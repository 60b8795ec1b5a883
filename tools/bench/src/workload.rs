use crate::kernels;
use anyhow::{Result, ensure};
use isokern::{Device, Error, Kernel, KernelHandle, Scatter, View, ViewMut};
use std::ops::Range;

/// Three arrays of this many `f32` fit in two cores' second-level caches.
const IN_CACHE: usize = 1 << 16;

/// Three arrays of this many take 384 MiB.
const OUT_OF_CACHE: usize = 1 << 25;

/// Enough that a branch predictor cannot learn the inputs.
const MATH: usize = 1 << 20;

/// How many elements of each output are checked, spread evenly, besides the last.
const CHECKED: usize = 2000;

pub type Launch =
    fn(&Device, usize, ViewMut<'_, f32>, View<'_, f32>, View<'_, f32>) -> Result<(), Error>;

/// One job, which fills an array from two others.
#[derive(Clone)]
pub struct Workload {
    pub name: String,
    /// The peers' function is `peer_` and this.
    pub function: &'static str,
    pub size: usize,
    pub output_len: usize,
    pub launch: Launch,
    /// The kernel that does nearly all of the work.
    pub kernel: KernelHandle,
    input_lens: [usize; 2],
    input_range: Range<f32>,
    /// An element of the output, in higher precision.
    expected: fn(size: usize, a: &[f32], b: &[f32], index: usize) -> f64,
}

fn each<K>(
    device: &Device,
    n: usize,
    out: ViewMut<'_, f32>,
    a: View<'_, f32>,
    b: View<'_, f32>,
) -> Result<(), Error>
where
    K: for<'a> Kernel<Args<'a> = (&'a mut f32, &'a f32, &'a f32)>,
{
    device.launch::<K>(n, (out, a, b))
}

macro_rules! elementwise {
    ($kernel:ident, $size:expr, $range:expr, |$a:pat_param, $b:pat_param| $expected:expr) => {
        Workload {
            name: stringify!($kernel).to_owned(),
            function: stringify!($kernel),
            size: $size,
            output_len: $size,
            launch: each::<kernels::$kernel>,
            kernel: KernelHandle::of::<kernels::$kernel>(),
            input_lens: [$size; 2],
            input_range: $range,
            expected: |_, a, b, i| {
                let ($a, $b) = (f64::from(a[i]), f64::from(b[i]));
                $expected
            },
        }
    };
}

fn streams(size: usize) -> [Workload; 4] {
    const SCALAR: f64 = kernels::SCALAR as f64;
    [
        elementwise!(copy, size, 0.0..1.0, |a, _| a),
        elementwise!(mul, size, 0.0..1.0, |a, _| SCALAR * a),
        elementwise!(add, size, 0.0..1.0, |a, b| a + b),
        elementwise!(triad, size, 0.0..1.0, |a, b| a + SCALAR * b),
    ]
}

/// What C++ and OpenCL C have peers for.
pub fn classics(device: &Device) -> Vec<Workload> {
    let [.., triad] = streams(IN_CACHE);
    let others = [
        Workload { name: "triad in cache".to_owned(), ..triad },
        dot(OUT_OF_CACHE),
        stencil(4096),
        match device.info().architecture.as_str() {
            "avx512" => matmul::<kernels::WideMatmul>(768),
            _ => matmul::<kernels::CpuMatmul>(768),
        },
        nbody::<16>(4096),
    ];
    streams(OUT_OF_CACHE).into_iter().chain(others).collect()
}

/// An array is whole blocks of the dot product, a matrix whole tiles, and the bodies a multiple of
/// 256.
#[derive(Clone, Copy)]
pub struct GpuSizes {
    pub array: usize,
    pub grid: usize,
    pub matrix: usize,
    pub bodies: usize,
}

/// The same kernels, with the constants that suit a GPU.
pub fn for_gpu(GpuSizes { array, grid, matrix, bodies }: GpuSizes) -> Vec<Workload> {
    let others =
        [dot(array), stencil(grid), matmul::<kernels::GpuMatmul>(matrix), nbody::<1>(bodies)];
    streams(array).into_iter().chain(others).collect()
}

/// What glibc has peers for.
pub fn math() -> Vec<Workload> {
    vec![
        elementwise!(exp, MATH, -20.0..20.0, |a, _| a.exp()),
        elementwise!(ln, MATH, 0.001..1000.0, |a, _| a.ln()),
        elementwise!(sin, MATH, -10.0..10.0, |a, _| a.sin()),
        elementwise!(atan2, MATH, -10.0..10.0, |a, b| a.atan2(b)),
    ]
}

pub fn lookup() -> Workload {
    Workload {
        name: "lookup".to_owned(),
        launch: |device, n, out, a, table| device.launch::<kernels::lookup>(n, (out, a, table)),
        kernel: KernelHandle::of::<kernels::lookup>(),
        input_lens: [MATH, kernels::TABLE],
        expected: |_, a, table, i| f64::from(table[kernels::table_index(a[i])]),
        ..elementwise!(copy, MATH, 0.0..1.0, |a, _| a)
    }
}

#[cfg(feature = "opencl")]
pub fn empty_launch() -> Workload {
    Workload { name: "empty launch".to_owned(), ..elementwise!(empty, 1, 0.0..1.0, |_, _| 0.0) }
}

fn dot(size: usize) -> Workload {
    Workload {
        name: "dot".to_owned(),
        function: "dot",
        size,
        output_len: 1,
        launch: |device, n, out, a, b| {
            let mut partials = device.zeroed(n / kernels::DOT_BLOCK)?;
            device.launch::<kernels::dot>(partials.len(), (partials.view_mut(), a, b))?;
            device.launch::<kernels::dot_total>(1, (out, partials.view()))
        },
        kernel: KernelHandle::of::<kernels::dot>(),
        input_lens: [size; 2],
        input_range: 0.0..1.0,
        expected: |_, a, b, _| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum(),
    }
}

pub fn stencil(side: usize) -> Workload {
    Workload {
        name: "stencil".to_owned(),
        function: "stencil",
        size: side,
        output_len: side * side,
        launch: |device, n, out, grid, _| {
            device.launch::<kernels::stencil>(n, (out.chunks(n), grid))
        },
        kernel: KernelHandle::of::<kernels::stencil>(),
        input_lens: [(side + 2) * (side + 2), 1],
        input_range: 0.0..1.0,
        expected: |n, grid, _, i| {
            let (pitch, at) = (n + 2, (i / n + 1) * (n + 2) + i % n + 1);
            [at - pitch, at - 1, at, at + 1, at + pitch]
                .iter()
                .map(|&at| 0.2 * f64::from(grid[at]))
                .sum()
        },
    }
}

pub fn matmul<K>(side: usize) -> Workload
where
    K: for<'a> Kernel<Args<'a> = (Scatter<'a, f32>, &'a [f32], &'a [f32], u32)>,
{
    Workload {
        name: "matrix product".to_owned(),
        function: "matmul",
        size: side,
        output_len: side * side,
        launch: |device, n, out, a, b| {
            device.launch::<K>((n / kernels::TILE).pow(2), (out, a, b, n as u32))
        },
        kernel: KernelHandle::of::<K>(),
        input_lens: [side * side; 2],
        input_range: 0.0..1.0,
        expected: |n, a, b, i| {
            (0..n).map(|k| f64::from(a[i / n * n + k]) * f64::from(b[k * n + i % n])).sum()
        },
    }
}

fn nbody<const EACH: usize>(bodies: usize) -> Workload {
    Workload {
        name: "n-body".to_owned(),
        function: "nbody",
        size: bodies,
        output_len: 3 * bodies,
        launch: |device, n, out, a, b| {
            device.launch::<kernels::nbody<EACH>>(n / EACH, (out.chunks(3 * EACH), a, b))
        },
        kernel: KernelHandle::of::<kernels::nbody<EACH>>(),
        input_lens: [3 * bodies, bodies],
        input_range: 0.0..1.0,
        expected: |n, positions, masses, i| {
            let pull = |j: usize| {
                let apart = [0, n, 2 * n]
                    .map(|axis| f64::from(positions[axis + j] - positions[axis + i / 3]));
                let squared =
                    apart.iter().map(|d| d * d).sum::<f64>() + f64::from(kernels::SOFTENING);
                f64::from(masses[j]) * apart[i % 3] / squared.powf(1.5)
            };
            (0..n).map(pull).sum()
        },
    }
}

impl Workload {
    /// The same in every run.
    pub fn inputs(&self) -> [Vec<f32>; 2] {
        let Range { start, end } = self.input_range;
        let mut random = fastrand::Rng::with_seed(1);
        let mut next = || start + (end - start) * random.f32();
        self.input_lens.map(|len| (0..len).map(|_| next()).collect())
    }

    /// The tolerance admits any order of summation, and nothing else that is wrong.
    pub fn check(&self, who: &str, [a, b]: &[Vec<f32>; 2], output: &[f32]) -> Result<()> {
        let spread = (0..self.output_len).step_by((self.output_len / CHECKED) | 1);
        for index in spread.chain([self.output_len - 1]) {
            let (found, expected) =
                (f64::from(output[index]), (self.expected)(self.size, a, b, index));
            // A sum of pulls can cancel to nearly nothing.
            let floor = if self.function == "nbody" { self.size as f64 / 41.0 } else { 0.0 };
            ensure!(
                (found - expected).abs() <= 1e-4 * expected.abs().max(floor),
                "{}: element {index} from {who} is {found}, and should be {expected}",
                self.name
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_wrong_output_is_refused() {
        let exp = &super::math()[0];
        let inputs = exp.inputs();
        let mut output: Vec<_> = inputs[0].iter().map(|x| x.exp()).collect();
        exp.check("us", &inputs, &output).unwrap();
        for wrong in [f32::NAN, output[0] * 1.001] {
            output[0] = wrong;
            assert!(exp.check("us", &inputs, &output).is_err());
        }
    }
}
