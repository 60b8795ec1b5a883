//! `UPDATE_EXPECT=1 cargo test --test printed` rewrites the files in `snapshots/`.

use crate::support::{serial_source, source};
use expect_test::expect_file;
use isokern::prelude::*;
use isokern::{Kernel, KernelHandle, Target};

#[kernel]
fn triad(item: Item, out: &mut f32, a: &[f32], b: &[f32], scale: f32) {
    let i = item.index();
    *out = a[i] + scale * b[i];
}

#[derive(Clone, Copy, DeviceType)]
struct Hit {
    layer: u8,
    charge: f32,
}

#[gpu_hd]
#[inline(never)]
fn mean_charge(hits: &[Hit], layer: u8) -> Option<f32> {
    let (mut sum, mut count) = (0.0, 0_i32);
    for hit in hits {
        if hit.layer == layer {
            sum += hit.charge * 0.1;
            count = count.wrapping_add(1);
        }
    }
    if count == 0 { None } else { Some(sum / count as f32) }
}

#[kernel]
fn profile(item: Item, out: &mut u16, hits: &[Hit]) {
    const GAINS: [f32; 4] = [1.0, 1.25, 0.9, 2.0];
    let layer = item.index() % 4;
    *out = (mean_charge(hits, layer as u8).unwrap_or(0.0) * GAINS[layer]) as u16;
}

#[kernel]
fn histogram(block: Block, #[shared] bins: &mut [u32; 64], peak: &mut u32, values: &[u8]) {
    let counts = block.atomics(bins);
    block.for_each(values.len(), |i| counts.add(usize::from(values[i]), 1));
    for bin in bins.iter() {
        *peak = (*peak).max(*bin);
    }
}

fn check<K: Kernel>(name: &str, targets: &[(Target, &str)]) {
    for &(target, extension) in targets {
        check_text(&format!("{name}.{extension}"), &source::<K>(target));
    }
}

fn check_text(file: &str, text: &str) {
    // Line numbers would change with every edit to a file that the kernel calls into.
    let parts = text.split(".rs:").map(|part| part.trim_start_matches(char::is_numeric));
    let text = parts.collect::<Vec<_>>().join(".rs");
    // A helper function stands once, in the first snapshot of its language.
    let (first, target) = match file.ends_with(".cl") {
        true => ("triad.cl", Target::OpenCl),
        false => ("triad.cu", Target::Cuda),
    };
    let shown = if file == first { String::new() } else { source::<triad>(target) };
    let own = Vec::from_iter(text.split_inclusive("\n\n").filter(|it| !shown.contains(it)));
    expect_file![format!("snapshots/{file}")].assert_eq(&own.concat());
}

const ALL: [(Target, &str); 3] =
    [(Target::Cuda, "cu"), (Target::OpenCl, "cl"), (Target::Hip, "hip")];

#[test]
fn an_item_kernel() {
    check::<triad>("triad", &ALL);
}

#[test]
fn functions_enums_and_tables() {
    check::<profile>("profile", &ALL[..2]);
}

#[test]
fn one_thread_in_a_block() {
    check_text("triad.serial.cl", &serial_source::<triad>());
    check_text("histogram.serial.cl", &serial_source::<histogram>());
}

#[test]
fn a_block_kernel() {
    check::<histogram>("histogram", &ALL[..2]);
}

#[test]
fn the_ir_after_lowering_and_after_the_passes() {
    #[kernel]
    fn reverse(block: Block, output: &mut [u32; 8], input: &[u32; 8]) {
        block.for_each_mut(output, |i, own| *own = input[i ^ 7]);
    }

    let mut passes = Vec::new();
    let mut note = |pass, ir: &dyn std::fmt::Display| passes.push((pass, ir.to_string()));
    KernelHandle::of::<reverse>().observe(Target::Cuda, "", &mut note).unwrap();
    let names = Vec::from_iter(passes.iter().map(|(pass, _)| *pass)).join(" ");
    assert_eq!(names, "lower per-item threads launch inline spaces phases tidy narrow barriers");
    for (pass, ir) in passes.iter().filter(|it| ["lower", "inline", "barriers"].contains(&it.0)) {
        check_text(&format!("reverse.{pass}.ir"), ir);
    }
}
