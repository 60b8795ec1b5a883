//! The classic kernels and `math::` on the CPU, against C++.

use crate::Session;
use crate::cpp::{CppPeer, Peers};
use crate::report::Rival;
use crate::workload;
use anyhow::Result;
use isokern::Device;

pub fn measure(session: &mut Session) -> Result<()> {
    let (device, peers) = (Device::open("cpu")?, Peers::compile()?);
    let groups = [
        (workload::classics(), "", Rival { peer: "C++, OpenMP", target: Some(0.95) }),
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
            // SAFETY: the function has the workload's name, and `compare` passes its inputs.
            session.compare(&device, workload, rival, |inputs| unsafe {
                CppPeer::new(function, workload, inputs)
            })?;
        }
    }
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    session.notes.extend(crate::disassembly::check_triad()?);
    Ok(())
}
