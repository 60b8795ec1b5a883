//! The kernels written by hand in CUDA and HIP C++.

use crate::Peer;
use crate::workload::Workload;
use anyhow::Result;
use isokern_runtime::{Backend, Code, Dispatch, Memory, Module, Source};

pub const ENTRY: &str = "peer";
/// As in the peers' source.
const THREADS: usize = 256;
const DOT_BLOCK: usize = 128 * THREADS;

/// The source whose kernel is the peer of that name.
pub fn source(function: &str) -> String {
    format!("{}ENTRY(peer_{function})\n", include_str!("../../peers/kernels.cu"))
}

/// Each kernel of a workload, with its count of blocks.
fn launches(workload: &Workload) -> Vec<(&'static str, usize)> {
    let n = workload.size;
    match workload.function {
        "dot" => vec![("dot", n / DOT_BLOCK), ("dot_total", 1)],
        "stencil" => vec![("stencil", n)],
        "matmul" => vec![("matmul", (n / 64).pow(2))],
        "nbody" => vec![("nbody", n / THREADS)],
        other => vec![(other, n.div_ceil(4 * THREADS))],
    }
}

pub struct GpuPeer {
    kernels: Vec<(Box<dyn Module>, usize)>,
    /// The output, the two inputs, and scratch memory.
    arrays: [Box<dyn Memory>; 4],
    size: usize,
    output_len: usize,
}

impl GpuPeer {
    /// # Safety
    /// `inputs` are the workload's.
    pub unsafe fn new(
        device: &dyn Backend,
        workload: &Workload,
        [a, b]: &[Vec<f32>; 2],
    ) -> Result<Self> {
        let load = |(function, blocks)| {
            let source = Source { text: &source(function), entry: ENTRY, fast_math: false };
            Ok((device.load(Code::Source(source))?, blocks))
        };
        let kernels = launches(workload).into_iter().map(load).collect::<Result<_>>()?;
        let &Workload { size, output_len, .. } = workload;
        let [output, first, second, scratch] = [output_len, a.len(), b.len(), size / DOT_BLOCK]
            .map(|len| device.allocate(len * size_of::<f32>()));
        let arrays = [output?, first?, second?, scratch?];
        for (array, input) in arrays[1..].iter().zip([a, b]) {
            // SAFETY: the array is new, and has this size.
            unsafe { array.write(0, bytemuck::cast_slice(input))? };
        }
        Ok(Self { kernels, arrays, size, output_len })
    }
}

impl Peer for GpuPeer {
    fn run(&mut self) -> Result<()> {
        for (kernel, blocks) in &self.kernels {
            let dispatch = Dispatch {
                blocks: *blocks as u64,
                block_size: THREADS as u32,
                parameters: &(self.size as u64).to_le_bytes(),
                buffers: &self.arrays.each_ref().map(|array| Some(&**array)),
                offsets: &[],
            };
            // SAFETY: the arrays have the lengths that the kernel expects for this geometry.
            unsafe { kernel.run(&dispatch)? };
        }
        Ok(())
    }

    fn output(&self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; self.output_len];
        // SAFETY: the array has this size, and no kernel is running.
        unsafe { self.arrays[0].read(0, bytemuck::cast_slice_mut(&mut values))? };
        Ok(values)
    }
}
