//! Checks, in a program's own tests, that its kernels give the same bits everywhere.
//!
//! ```no_run
//! use isokern::prelude::*;
//!
//! #[gpu_hd]
//! fn speed(v: [f32; 2]) -> f32 {
//!     (v[0] * v[0] + v[1] * v[1]).sqrt()
//! }
//!
//! # fn main() {
//! let speeds = isokern::testing::assert_identical(|device| map!(device, speed, &[[3.0, 4.0]]));
//! assert_eq!(speeds, [5.0]);
//! # }
//! ```

mod output;
mod variants;

pub use output::Output;

use crate::{Device, Failure};
use std::fmt::{Display, Write};
use variants::Variant;

/// Calls `work` on every device that this program can open, in several geometries on each, and
/// returns the output that they all agree on.
///
/// The CPU is varied in instruction set, thread count and the order of blocks. Other devices are
/// varied in block size, and in how a launch is split. Wherever a C++ compiler is installed, `$CXX`
/// or `c++`, the printed CUDA and HIP source runs too, in an emulator. With the feature `cuda` or
/// `hip` and that vendor's compiler, so does the compiler's output, on the
/// [`simulators`](crate::simulators). Each kernel that `work` launches is also
/// [checked](crate::KernelHandle::check) for all three targets, so a machine with no GPU still
/// finds what a GPU could not run. What was compared and what was skipped is printed.
///
/// # Panics
/// If `work` fails anywhere, or its outputs differ in any bit, or a kernel fails that check, or
/// there was nothing to compare. The message names the first differing element of each variant.
#[track_caller]
pub fn assert_identical<O: Output, E: Display>(mut work: impl FnMut(&Device) -> Result<O, E>) -> O {
    let mut reference: Option<(String, O)> = None;
    let mut faults = Vec::new();
    let mut kernels = Vec::new();
    let mut agreeing = Vec::new();
    for Variant { name, is_stand_in, device } in variants::all() {
        let device = match device {
            Ok(device) => device,
            Err(error) => {
                faults.push(format!("{name}: did not open: {error}"));
                continue;
            }
        };
        match (work(&device), &reference) {
            (Err(error), _) if is_stand_in && outgrows(&device) => {
                println!("Skipped {name}: {error}")
            }
            (Err(error), _) => faults.push(format!("{name}: failed: {error}")),
            (Ok(output), None) => reference = Some((name, output)),
            (Ok(output), Some((_, expected))) => match output.difference(expected) {
                Some(difference) => faults.push(format!("{name}: output{difference}")),
                None => agreeing.push(name),
            },
        }
        kernels.extend(device.kernels());
    }

    kernels.sort_by_key(|kernel| kernel.name());
    kernels.dedup();
    faults.extend(kernels.iter().filter_map(|it| it.check().err()).map(|error| error.to_string()));
    if faults.is_empty() && (agreeing.is_empty() || kernels.is_empty()) {
        faults.push("nothing was compared: no device opened, or no kernel was launched".to_owned());
    }

    let mut report = String::new();
    let mut line = |label: &str, text: &str| _ = writeln!(report, "  {label:<10}{text}");
    reference.iter().for_each(|(name, _)| line("reference", name));
    agreeing.iter().for_each(|name| line("same", name));
    faults.iter().for_each(|fault| line("FAULT", fault));
    match reference {
        Some((_, output)) if faults.is_empty() => {
            print!("The same bits everywhere:\n{report}");
            output
        }
        _ => panic!("the kernels do not give the same bits everywhere:\n{report}"),
    }
}

/// Whether a kernel needs more than the device has, or an instruction that a simulator lacks.
fn outgrows(device: &Device) -> bool {
    let refusal = device.preload(&device.kernels()).err();
    refusal.is_some_and(|error| {
        matches!(error.failure(), Failure::Limit { .. } | Failure::Unavailable { .. })
    })
}
