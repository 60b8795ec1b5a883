//! A kernel against itself with one guarantee given up.

use crate::report::Rival;
use crate::workload::{self, Launch, Workload};
use crate::{Peer, Session, kernels};
use anyhow::{Context, Result};
use isokern::prelude::*;
use isokern::{KernelOptions, LaunchBounds};
use std::marker::PhantomData;

/// `K`, as if its attribute had `fast_math`, or else `unsafe(unchecked_indexing)`.
struct Opted<K, const FAST_MATH: bool>(PhantomData<K>);

type Fast<K> = Opted<K, true>;
type Unchecked<K> = Opted<K, false>;

#[gpu_d]
impl<K: Kernel, const FAST_MATH: bool> Kernel for Opted<K, FAST_MATH> {
    type Unit = K::Unit;
    type Shared = K::Shared;
    type Args<'a> = K::Args<'a>;

    const OPTIONS: KernelOptions = if FAST_MATH {
        K::OPTIONS.with_fast_math()
    } else {
        // SAFETY: it gets only the inputs of a workload, on which `K` passes its checks.
        unsafe { K::OPTIONS.with_unchecked_indexing() }
    };

    #[host_only]
    fn bounds(architecture: &str) -> LaunchBounds {
        K::bounds(architecture)
    }

    fn run(unit: Self::Unit, shared: &mut Self::Shared, args: Self::Args<'_>) {
        K::run(unit, shared, args);
    }
}

const IDENTITY: (&str, &str) = ("cost of identity", "fast_math");
const CHECKS: (&str, &str) = ("cost of checks", "unchecked_indexing");

/// What is measured, the opt-out, the workload and the launch of its opted-out kernel.
const ROWS: [((&str, &str), &str, Launch); 5] = [
    (IDENTITY, "n-body", |device, n, out, a, b| {
        device.launch::<Fast<kernels::nbody<16>>>(n / 16, (out.chunks(3 * 16), a, b))
    }),
    (IDENTITY, "ln", |device, n, out, a, b| device.launch::<Fast<kernels::ln>>(n, (out, a, b))),
    (CHECKS, "stencil", |device, n, out, grid, _| {
        device.launch::<Unchecked<kernels::stencil>>(n, (out.chunks(n), grid))
    }),
    (CHECKS, "lookup", |device, n, out, a, table| {
        device.launch::<Unchecked<kernels::lookup>>(n, (out, a, table))
    }),
    // On the CPU, only this one changes the code.
    ((CHECKS.0, "get_unchecked"), "lookup", |device, n, out, a, table| {
        device.launch::<lookup_unchecked>(n, (out, a, table))
    }),
];

#[kernel]
fn lookup_unchecked(_: Item, out: &mut f32, a: &f32, table: &[f32]) {
    // SAFETY: the workload's table has `TABLE` entries.
    *out = unsafe { *table.get_unchecked(kernels::table_index(*a)) };
}

pub fn measure(session: &mut Session, device: &Device) -> Result<()> {
    let workloads =
        [workload::classics(device), workload::math(), vec![workload::lookup()]].concat();
    for ((cost, peer), name, launch) in ROWS {
        let found = workloads.iter().find(|workload| workload.name == name);
        let mut workload = found.context("a workload is missing")?.clone();
        workload.name = format!("{cost}, {name}");
        session.compare(device, &workload, Rival { peer, target: None }, |[a, b]| {
            let (output, inputs) =
                (device.zeroed(workload.output_len)?, [device.upload(a)?, device.upload(b)?]);
            Ok(OptedPeer { device, workload: &workload, launch, output, inputs })
        })?;
    }
    Ok(())
}

struct OptedPeer<'a> {
    device: &'a Device,
    workload: &'a Workload,
    launch: Launch,
    output: Buffer<f32>,
    inputs: [Buffer<f32>; 2],
}

impl Peer for OptedPeer<'_> {
    fn run(&mut self) -> Result<()> {
        let [a, b] = self.inputs.each_ref().map(Buffer::view);
        Ok((self.launch)(self.device, self.workload.size, self.output.view_mut(), a, b)?)
    }

    fn output(&self) -> Result<Vec<f32>> {
        Ok(self.output.to_vec()?)
    }
}
