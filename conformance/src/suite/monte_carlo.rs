//! Random numbers, exact sums, lists that grow, and the number types.

use super::algorithms::floats;
use super::{Case, Group};
use anyhow::Result;
use isokern::algorithms::{self, Binning};
use isokern::math::{Complex, F16, Matrix};
use isokern::prelude::*;
use isokern::random::Generator;
use isokern::{Accumulator, Append, Sums};
use isokern_pipelines::arrays::Arrays;
use std::num::Wrapping;

const PARENTS: usize = 300;
const ROOM: usize = 4 * PARENTS;
const LAYERS: usize = 5;

pub(super) fn group() -> Group {
    let cases = vec![
        Case::new("monte carlo decays".to_owned(), decays),
        Case::new("monte carlo sums".to_owned(), sums),
        Case::new("monte carlo rounds".to_owned(), rounds),
    ];
    Group { name: "monte carlo", kernels: Vec::new(), cases }
}

#[kernel]
fn decay(item: Item, daughters: Append<'_, Generator>) {
    let mut random = Generator::new(1, item.index() as u64);
    for _ in 0..random.poisson(if item.index().is_multiple_of(10) { 12.0f32 } else { 1.5 }) {
        daughters.push(random.split());
    }
}

#[kernel]
fn measure(_: Item, random: &mut Generator, layers: Accumulator<'_, f32>, drawn: &mut [f32; 4]) {
    let (layer, trials) = (random.below(LAYERS as u32), random.below(100));
    let energy = random.gamma(0.5 + layer as f32, 1.0);
    layers.add(layer as usize, energy);
    let [a, b, c, d] = [(); 4].map(|()| random.uniform::<f32>());
    *drawn = [
        random.binomial(trials, a) as f32,
        F16::from_f32(energy).to_f32(),
        (Complex::new(a, b) / Complex::new(c, d)).re,
        Matrix([[a, b], [c, d]]).inverse().map_or(0.0, |it| it.determinant()),
    ];
}

fn decays(device: &Device) -> Result<Arrays> {
    let (mut daughters, mut drawn) = (device.zeroed(ROOM)?, device.zeroed(ROOM)?);
    let count = algorithms::append(device, daughters.view_mut(), |on, list| {
        on.launch::<decay>(PARENTS, (list,))
    })?;
    let mut layers = Sums::new(device, LAYERS)?;
    let arguments = (daughters.view_mut(), layers.accumulator(), drawn.view_mut());
    device.launch_counted::<measure>(count.view(), ROOM, arguments)?;
    Ok(Arrays::new()
        .with("count", count.to_vec()?)
        .with("drawn", drawn.to_vec()?.into_flattened())
        .with("layers", layers.to_vec()?))
}

#[derive(Clone, Copy, DeviceType)]
struct LastBits;

#[gpu_hd]
impl Binning<f32> for LastBits {
    fn bin(self, value: &f32) -> Option<usize> {
        Some(value.to_bits() as usize % 64)
    }
}

fn sums(device: &Device) -> Result<Arrays> {
    let values = device.upload(&floats(9000))?;
    let mut histogram =
        algorithms::weighted_histogram(device, &values, values.view(), LastBits, 64)?;
    histogram.squares.merge(device, &histogram.weights)?;
    Ok(Arrays::new()
        .with("total", algorithms::exact_sum(device, &values)?.to_vec()?)
        .with("weights", histogram.weights.to_vec()?)
        .with("merged", histogram.squares.to_vec()?))
}

const WALKERS: usize = 200;

/// Each walker takes a random step, until all have passed a goal.
#[kernel]
fn walk(_: Item, state: &mut Wrapping<u32>, place: &mut f64, again: Atomics<'_, u32>) {
    *state = *state * Wrapping(1_664_525) + Wrapping(1_013_904_223);
    let draw = f64::from(state.0 >> 8) / 4e6;
    *place += math::erfc(draw) + math::ln_gamma(2.0 + draw);
    again.or(0, u32::from(*place < 9.0));
}

/// Counts a block's walkers by their place, and lists those that are furthest.
#[kernel(block_size = 64)]
fn survey(
    block: Block,
    places: &[f64],
    #[shared] counts: &mut [u32],
    far: &mut [f64; WALKERS / 2],
    fullest: &mut u32,
) {
    let own = &places[block.index() * WALKERS / 2..][..WALKERS / 2];
    let beyond = block.histogram(counts, own, |place| *place as u32);
    block.compact(own, far, |place| *place > 16.0);
    *fullest = block.max(counts.len(), |bin| counts[bin]) + 1000 * beyond;
}

fn rounds(device: &Device) -> Result<Arrays> {
    let mut states =
        device.upload(&Vec::from_iter((0..WALKERS as u32).map(|it| Wrapping(it * 7919))))?;
    let (mut places, mut far, mut fullest) =
        (device.zeroed(WALKERS)?, device.zeroed(2)?, device.zeroed(2)?);
    let rounds = algorithms::repeat(device, 100, |round, again| {
        round.launch::<walk>(WALKERS, (states.view_mut(), places.view_mut(), again))
    })?;
    device.launch::<survey>(2, (places.view(), 20, far.view_mut(), fullest.view_mut()))?;
    Ok(Arrays::new()
        .with("rounds", rounds)
        .with("places", places.to_vec()?)
        .with("far", far.to_vec()?)
        .with("fullest", fullest.to_vec()?))
}
