//! Every kernel of the device-wide algorithms, on inputs that take several blocks.

use super::{Case, Group};
use anyhow::Result;
use fastrand::Rng;
use isokern::algorithms::{self, Ascending, Binning, Counted, Monoid, Predicate, Sum};
use isokern::prelude::*;
use isokern_pipelines::arrays::Arrays;

/// More than one block of a scan takes.
const LONG: usize = 16_000;
/// So many that a processor with few cores scans them in parts.
const PARTS: usize = 47_000;
/// More than one block of a sort, a compaction or a histogram takes on a GPU.
const SHORT: usize = 4000;

pub(super) fn group() -> Group {
    let cases = vec![
        Case::new("algorithms sums".to_owned(), sums),
        Case::new("algorithms selections".to_owned(), selections),
        Case::new("algorithms sorts".to_owned(), sorts),
    ];
    Group { name: "algorithms", kernels: Vec::new(), cases }
}

/// Their magnitudes differ widely, so that any other order of additions rounds differently.
pub(super) fn floats(len: usize) -> Vec<f32> {
    let mut rng = Rng::with_seed(1);
    (0..len).map(|_| (rng.f32() - 0.5) * f32::from(1u16 << rng.u8(..16))).collect()
}

fn integers(len: usize) -> Vec<u32> {
    let mut rng = Rng::with_seed(2);
    (0..len).map(|_| rng.u32(..)).collect()
}

fn offsets(device: &Device) -> Result<Buffer<u32>> {
    Ok(device.upload(&[1, 1, 4, 37, 700, 3000, SHORT as u32])?)
}

/// The product of 2 × 2 matrices, which is not commutative.
#[derive(Clone, Copy, DeviceType)]
struct Product;

#[gpu_hd]
impl Monoid<[f32; 4]> for Product {
    fn neutral(self) -> [f32; 4] {
        [1.0, 0.0, 0.0, 1.0]
    }

    fn combine(self, [a, b, c, d]: [f32; 4], [e, f, g, h]: [f32; 4]) -> [f32; 4] {
        [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h]
    }
}

fn sums(device: &Device) -> Result<Arrays> {
    let (mut values, count) = (device.upload(&floats(LONG))?, device.upload(&[LONG as u32 - 7])?);
    let total = algorithms::reduce(device, &values, Sum)?;
    let short = values.view().get(0..SHORT).expect("it is shorter");
    let totals = algorithms::segmented_reduce(device, short, &offsets(device)?, Sum)?;
    algorithms::inclusive_scan(device, Counted::new(values.view_mut(), count.view()), Sum)?;
    let mut counts = device.upload(&integers(PARTS))?;
    algorithms::exclusive_scan(device, &mut counts, Sum)?;

    let near_one: Vec<_> = floats(SHORT).iter().map(|x| [1.0, x * 1e-6, -1e-3, 1.0]).collect();
    let mut matrices = device.upload(&near_one)?;
    let product = algorithms::reduce(device, &matrices, Product)?;
    algorithms::exclusive_scan(device, &mut matrices, Product)?;
    Ok(Arrays::new()
        .with("total", total.to_vec()?)
        .with("segment_totals", totals.to_vec()?)
        .with("float_scan", values.to_vec()?)
        .with("integer_scan", counts.to_vec()?)
        .with("product", product.to_vec()?.into_flattened())
        .with("product_scan", matrices.to_vec()?.into_flattened()))
}

#[derive(Clone, Copy, DeviceType)]
struct Modulo(u32);

#[gpu_hd]
impl Predicate<u32> for Modulo {
    fn keeps(self, value: &u32) -> bool {
        value.is_multiple_of(self.0)
    }
}

#[gpu_hd]
impl Binning<u32> for Modulo {
    fn bin(self, value: &u32) -> Option<usize> {
        Some((*value % self.0) as usize)
    }
}

fn selections(device: &Device) -> Result<Arrays> {
    let (values, mut kept) = (device.upload(&integers(SHORT))?, device.zeroed(SHORT)?);
    let count = algorithms::compact(device, &values, Modulo(3), kept.view_mut())?;
    let few = algorithms::histogram(device, &values, Modulo(100), 100)?;
    let counted = Counted::new(kept.view(), count.view());
    let many = algorithms::histogram(device, counted, Modulo(5000), 5000)?;
    Ok(Arrays::new()
        .with("kept", kept.to_vec()?)
        .with("count", count.to_vec()?)
        .with("few_bins", few.to_vec()?)
        .with("many_bins", many.to_vec()?))
}

fn sorts(device: &Device) -> Result<Arrays> {
    let mut input = floats(SHORT);
    input[..6].copy_from_slice(&[f32::NAN, 0.0, -0.0, -f32::NAN, f32::INFINITY, 0.0]);
    let indices: Vec<_> = (0..SHORT as u32).collect();
    let (mut floats, mut order) = (device.upload(&input)?, device.upload(&indices)?);
    algorithms::sort_pairs(device, &mut floats, order.view_mut())?;

    let (mut keys, mut values) = (device.upload(&integers(SHORT))?, device.upload(&indices)?);
    algorithms::sort_pairs_by_low_bits(device, &mut keys, values.view_mut(), 7)?;
    let mut segments = algorithms::gather(device, floats.view(), &values)?;
    algorithms::segmented_sort_by(device, segments.view_mut(), &offsets(device)?, Ascending)?;
    let mut merged = device.upload(&input[..300])?;
    algorithms::sort_by(device, &mut merged, Ascending)?;
    Ok(Arrays::new()
        .with("float_keys", floats.to_vec()?)
        .with("float_order", order.to_vec()?)
        .with("low_bits_keys", keys.to_vec()?)
        .with("segments", segments.to_vec()?)
        .with("merged", merged.to_vec()?))
}
