//! Exact sums on one thread, against loops that round as they go.

use super::{Outcome, Setting};
use anyhow::{Result, ensure};
use isokern::DeviceOptions;
use isokern::algorithms::{self, Binning};
use isokern::prelude::*;
use std::hint::black_box;

const SUM_LEN: usize = 32 << 20;
const WEIGHTS: usize = 1 << 17;
const BINS: usize = 4096;

fn one_thread() -> Result<Device> {
    Ok(Device::open_with("cpu", &DeviceOptions::new().threads(1))?)
}

/// Multiples of 2⁻²⁴, whose sums an `f64` holds exactly.
fn uniform(len: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..len).map(|_| random.u32(..1 << 24) as f32 * (f32::EPSILON / 2.0)).collect()
}

pub fn sum(setting: &Setting) -> Result<Outcome> {
    let (device, input) = (one_thread()?, uniform(SUM_LEN));
    type AnyOrderSum = unsafe extern "C" fn(*const f32, usize) -> f32;
    // SAFETY: that is its signature.
    let sum = unsafe { setting.openmp.symbol::<AnyOrderSum>("one_thread_sum") }?;
    let (values, mut ours, mut theirs) = (device.lend(&input)?, 0.0, 0.0);
    let mut run = || {
        ours = algorithms::exact_sum(&device, values.view())?.to_vec()?[0];
        Ok(())
    };
    let timing = setting.effort.compare(&mut run, &mut || {
        // SAFETY: it keeps to the slice.
        theirs = unsafe { sum(input.as_ptr(), input.len()) };
        Ok(())
    })?;
    let exact = input.iter().copied().map(f64::from).sum::<f64>() as f32;
    ensure!(
        ours == exact && (theirs / exact - 1.0).abs() < 1e-3,
        "{ours} or {theirs} is not {exact}"
    );
    Ok(Outcome { peer: "C++, one thread", timing, slower: Vec::new() })
}

#[derive(Clone, Copy, DeviceType)]
struct Given;

#[gpu_hd]
impl Binning<u32> for Given {
    fn bin(self, bin: &u32) -> Option<usize> {
        Some(*bin as usize)
    }
}

/// Both sides give the rounded sums of the weights and of their squares.
pub fn histogram(setting: &Setting) -> Result<Outcome> {
    let (device, weights) = (one_thread()?, uniform(WEIGHTS));
    let bins = Vec::from_iter(setting.input[..WEIGHTS].iter().map(|it| it % BINS as u32));
    let (lent_bins, lent_weights) = (device.lend(&bins)?, device.lend(&weights)?);
    let (mut ours, mut theirs) = (Default::default(), Vec::new());
    let mut run = || {
        let sums = algorithms::weighted_histogram(
            &device,
            lent_bins.view(),
            lent_weights.view(),
            Given,
            BINS,
        )?;
        ours = (sums.weights.to_vec()?, sums.squares.to_vec()?);
        Ok(())
    };
    let timing = setting.effort.compare(&mut run, &mut || {
        theirs = vec![[0.0f32; 2]; BINS];
        for (bin, weight) in black_box(&bins).iter().zip(&weights) {
            let [sum, squares] = &mut theirs[*bin as usize];
            (*sum, *squares) = (*sum + weight, *squares + weight * weight);
        }
        Ok(())
    })?;
    let mut exact = vec![0.0; BINS];
    bins.iter().zip(&weights).for_each(|(bin, weight)| exact[*bin as usize] += f64::from(*weight));
    let are_near = |(ours, theirs): (&f32, &[f32; 2])| (ours - theirs[1]).abs() < 1e-4;
    let is_exact = ours.0.iter().copied().eq(exact.iter().map(|&it| it as f32));
    ensure!(is_exact && ours.1.iter().zip(&theirs).all(are_near), "a histogram is wrong");
    Ok(Outcome { peer: "a plain loop", timing, slower: Vec::new() })
}
