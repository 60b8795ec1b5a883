//! The classic kernels and `math::` on the CPU, against C++.

use crate::Session;
use crate::cpp::{Function, Peers};
use crate::measure::{Effort, Timing};
use crate::report::Rival;
use crate::workload::{self, Workload};
use anyhow::Result;
use isokern::{Buffer, Device};

pub fn measure(session: &mut Session) -> Result<()> {
    let (device, peers) = (Device::open("cpu")?, Peers::compile()?);
    let groups = [
        (workload::classics(&device), "", Rival { peer: "C++, OpenMP", target: Some(0.95) }),
        (workload::math(), "", Rival { peer: "glibc, scalar", target: Some(2.0) }),
        (workload::math(), "vector_", Rival { peer: "glibc, vector", target: None }),
    ];
    for (workloads, prefix, rival) in groups {
        for workload in &workloads {
            let Some(function) = peers.function(&format!("{prefix}{}", workload.function)) else {
                session
                    .notes
                    .push(format!("Skipped {}: no peer \"{}\" here", workload.name, rival.peer));
                continue;
            };
            if session.wants("cpu", &workload.name) {
                // SAFETY: the function has the workload's name.
                let timing = unsafe { compare(session.effort, &device, workload, function) }?;
                session.add("cpu", &workload.name, rival, &timing);
            }
        }
    }
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    session.notes.extend(crate::disassembly::check_triad()?);
    Ok(())
}

/// Both sides work on the same arrays, since where an array's pages lie changes the time of a
/// streaming kernel by up to a tenth.
///
/// # Safety
/// `function` is a peer of this workload.
unsafe fn compare(
    effort: Effort,
    device: &Device,
    workload: &Workload,
    function: Function,
) -> Result<Timing> {
    let inputs = workload.inputs();
    let lens = [workload.output_len, inputs[0].len(), inputs[1].len()];
    let backend = isokern_backend_cpu::open(0, Default::default())?;
    let [out, a, b] = lens.map(|len| backend.allocate(len * size_of::<f32>()));
    let memories = [out?, a?, b?];
    let addresses = memories.each_ref().map(|it| it.host_address().expect("it is the CPU's"));
    let [out, a, b] = [0, 1, 2].map(|array| {
        // SAFETY: the memory holds that many zeros, and outlives the buffer. The sides take turns.
        unsafe { device.borrow_memory::<f32>(addresses[array].as_ptr().cast(), lens[array]) }
    });
    let (mut out, mut a, mut b) = (out?, a?, b?);
    a.write_from(0, &inputs[0])?;
    b.write_from(0, &inputs[1])?;

    let ours = |out: &mut Buffer<f32>| {
        Ok((workload.launch)(device, workload.size, out.view_mut(), a.view(), b.view())?)
    };
    let peer = || {
        let [out, a, b] = addresses.map(|address| address.as_ptr().cast());
        // SAFETY: the arrays have the lengths that the function expects for this size.
        unsafe { function(out, a, b, workload.size) };
        Ok(())
    };
    peer()?;
    workload.check("the peer", &inputs, &out.to_vec()?)?;
    out.write_from(0, &vec![f32::NAN; lens[0]])?;
    ours(&mut out)?;
    workload.check("isokern", &inputs, &out.to_vec()?)?;
    effort.compare(&mut || ours(&mut out), &mut { peer })
}
