//! Exports a kernel or function for each kind of parameter and of failure.

use isokern::algorithms::{self, Sum};
use isokern::soa::{Layout, Soa};
use isokern::{KernelHandle, Specialized, ViewMut, prelude::*};
use isokern_embed::{Launcher, Value};
use std::error::Error;

#[kernel]
fn scale(_: Item, value: &mut f32, factor: f32) {
    *value *= factor;
}

#[kernel]
fn gather(_: Item, gathered: &mut u32, index: &u32, table: &[u32]) {
    *gathered = table[*index as usize];
}

#[kernel]
fn fill<T: Plain>(_: Item, slot: &mut T, value: T) {
    *slot = value;
}

#[kernel]
fn number_parts(item: Item, part: &mut [u32], shifts: Option<&u32>, twice: Specialized<bool>) {
    let shift = if let Some(shift) = shifts { *shift } else { 0 };
    for slot in part {
        *slot = (item.index() as u32 + shift) * if twice.get() { 2 } else { 1 };
    }
}

#[derive(Clone, Copy, DeviceType)]
#[repr(C)]
struct Hit {
    charge: f32,
    pad: u32,
}

fn fill_hits(
    on: &mut Launcher,
    count: usize,
    hits: ViewMut<Hit>,
    Value(hit): Value<Hit>,
) -> Result<(), isokern::Error> {
    on.launch::<fill<Hit>>(count, (hits, hit))
}

#[derive(Soa)]
struct Tracks {
    quality: u8,
    pt: f32,
}

fn scale_pt(on: &mut Launcher, rows: usize, bytes: ViewMut<u8>) -> Result<(), Box<dyn Error>> {
    let tracks = Layout::<Tracks>::new(rows)?.parts(bytes)?;
    Ok(on.launch::<scale>(rows, (tracks.rows.pt, 2.0))?)
}

fn add_up(on: &mut Launcher, _: usize, counts: ViewMut<u32>) -> Result<(), isokern::Error> {
    algorithms::exclusive_scan(on, counts, Sum)
}

fn refuse(_: &mut Launcher, _: usize) -> Result<(), &'static str> {
    Err("not\0today")
}

fn give_up(_: &mut Launcher, units: usize, _: ViewMut<f32>) -> Result<(), isokern::Error> {
    panic!("{units} is too many")
}

isokern_embed::export! {
    library: test_kernels,
    kernels: [scale, gather, number_parts, fill_u8 = fill<u8>, fill_pairs = fill<[f32; 2]>],
    functions: [fill_hits, scale_pt, add_up, refuse, give_up],
    bundled: [KernelHandle::of::<fill<Hit>>()]
        .into_iter()
        .chain(algorithms::kernels::scan::<u32, Sum>()),
}

isokern_embed::export! { library: small_kernels, kernels: [scale] }
