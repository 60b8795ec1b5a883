//! The peers in OpenCL C.

use crate::report::Rival;
use crate::workload::{self, Workload};
use crate::{Peer, Session};
use anyhow::{Context, Result};
use isokern::{Device, DeviceClass};
use ocl::{Buffer, Kernel, Platform, ProQue, SpatialDims};

pub fn measure(session: &mut Session) -> Result<()> {
    let device = match Device::open("opencl") {
        Ok(device) => device,
        Err(why) => {
            session.notes.push(format!("Skipped {why}"));
            return Ok(());
        }
    };
    session.notes.push(format!("{}: {}", device.info(), device.info().architecture));
    let program = compile(&device)?;
    let hand_written = Rival { peer: "OpenCL C", target: Some(0.95) };
    let raw = Rival { peer: "the raw API", target: Some(0.9) };
    let classics = workload::classics(&device).into_iter().map(|workload| (workload, hand_written));
    for (workload, rival) in classics.chain([(workload::empty_launch(), raw)]) {
        session.compare(&device, &workload, rival, |inputs| {
            OpenClPeer::new(&program, device.info().class, &workload, inputs)
        })?;
    }
    Ok(())
}

fn compile(ours: &Device) -> Result<ProQue> {
    let devices = Platform::list().into_iter().flat_map(|platform| {
        ocl::Device::list_all(platform).into_iter().flatten().map(move |device| (platform, device))
    });
    let mut same =
        devices.filter(|(_, it)| it.name().is_ok_and(|name| name.trim() == ours.info().name));
    let (platform, device) = same.next().context("the peer cannot find isokern's OpenCL device")?;
    let mut program = ocl::Program::builder();
    program.src(include_str!("../peers/kernels.cl")).cmplr_opt("-w");
    Ok(ProQue::builder().platform(platform).device(device).prog_bldr(program).build()?)
}

struct OpenClPeer {
    queue: ocl::Queue,
    kernels: Vec<Kernel>,
    output: Buffer<f32>,
}

/// Each kernel of a workload, with its global and local size.
fn launches(
    class: DeviceClass,
    workload: &Workload,
) -> Vec<(&'static str, SpatialDims, SpatialDims)> {
    let n = workload.size;
    match workload.function {
        "dot" => vec![("dot", (n / 16384).into(), 16.into()), ("dot_total", 1.into(), 1.into())],
        "stencil" => vec![("stencil", (n, n).into(), SpatialDims::Unspecified)],
        "matmul" if class == DeviceClass::Cpu => {
            vec![("matmul_alone", (n / 64, n / 64).into(), (1, 1).into())]
        }
        "matmul" => vec![("matmul", (n / 16, n / 4).into(), (4, 16).into())],
        "nbody" => vec![("nbody", n.into(), 64.into())],
        other => vec![(other, n.into(), SpatialDims::Unspecified)],
    }
}

impl OpenClPeer {
    fn new(
        program: &ProQue,
        class: DeviceClass,
        workload: &Workload,
        [a, b]: &[Vec<f32>; 2],
    ) -> Result<Self> {
        let buffer = |len: usize| Buffer::<f32>::builder().queue(program.queue().clone()).len(len);
        let (output, scratch) = (buffer(workload.output_len), buffer(1 << 16).build()?);
        let output = output.fill_val(0.0).build()?;
        let (a, b) = (
            buffer(a.len()).copy_host_slice(a).build()?,
            buffer(b.len()).copy_host_slice(b).build()?,
        );
        let build = |(name, global, local): (&str, SpatialDims, SpatialDims)| {
            let mut kernel = program.kernel_builder(format!("peer_{name}"));
            kernel.arg(&output).arg(&a).arg(&b).arg(&scratch).arg(workload.size as u32);
            kernel.global_work_size(global).local_work_size(local).build()
        };
        let kernels = launches(class, workload).into_iter().map(build).collect::<Result<_, _>>()?;
        Ok(Self { queue: program.queue().clone(), kernels, output })
    }
}

impl Peer for OpenClPeer {
    fn run(&mut self) -> Result<()> {
        // SAFETY: the buffers have the lengths that the kernels expect for this geometry.
        self.kernels.iter().try_for_each(|kernel| unsafe { kernel.enq() })?;
        Ok(self.queue.finish()?)
    }

    fn output(&self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; self.output.len()];
        self.output.read(&mut values).enq()?;
        Ok(values)
    }
}
