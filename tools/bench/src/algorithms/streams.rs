//! The algorithms that stream through memory, against peers in C++. Both sides work on the same
//! kind of memory, since the CPU backend uses a lent slice where it lies.

use super::Setting;
use crate::cpp::Peers;
use crate::measure::Timing;
use anyhow::{Result, ensure};
use isokern::ViewMut;
use isokern::algorithms::{self, Binning, Predicate, Sum};
use isokern::prelude::*;

const SUM_LEN: usize = 64 << 20;
const BINS: usize = 256;

/// Against the faster of the peer's two loops.
pub fn scan(setting: &Setting, peers: &Peers) -> Result<Timing> {
    let (singly, in_vectors) =
        (scan_with(setting, peers, false)?, scan_with(setting, peers, true)?);
    Ok(std::cmp::min_by(singly, in_vectors, |a, b| a.ratio.median.total_cmp(&b.ratio.median)))
}

/// Each side scans its array in place, again and again.
fn scan_with(setting: &Setting, peers: &Peers, in_vectors: bool) -> Result<Timing> {
    let Setting { effort, device, input, .. } = setting;
    // SAFETY: that is its signature.
    let scan =
        unsafe { peers.symbol::<unsafe extern "C" fn(*mut u32, usize, bool)>("exclusive_sum") }?;
    // SAFETY: it keeps to the slice.
    let peer = |values: &mut [u32]| unsafe { scan(values.as_mut_ptr(), values.len(), in_vectors) };
    let (mut theirs, mut ours) = (input.to_vec(), input.to_vec());
    let run = |view: ViewMut<'_, u32>| algorithms::exclusive_scan(device, view, Sum);
    peer(&mut theirs);
    device.lend_mut(&mut ours, run)?;
    let sums = input
        .iter()
        .scan(0_u32, |sum, &value| Some(std::mem::replace(sum, sum.wrapping_add(value))));
    ensure!(ours == theirs && sums.eq(ours.iter().copied()), "a scan is wrong");
    device.lend_mut(&mut ours, |mut view| {
        effort.compare(&mut || Ok(run(view.reborrow())?), &mut || {
            peer(&mut theirs);
            Ok(())
        })
    })
}

#[derive(Clone, Copy, DeviceType)]
struct Odd;

#[gpu_hd]
impl Predicate<u32> for Odd {
    fn keeps(self, value: &u32) -> bool {
        *value % 2 == 1
    }
}

pub fn compaction(setting: &Setting, peers: &Peers) -> Result<Timing> {
    let Setting { effort, device, input, .. } = setting;
    type KeepOdd = unsafe extern "C" fn(*const u32, usize, *mut u32) -> usize;
    // SAFETY: that is its signature.
    let keep_odd = unsafe { peers.symbol::<KeepOdd>("keep_odd") }?;
    let (values, mut ours, mut theirs) = (device.lend(input)?, input.to_vec(), input.to_vec());
    let (mut our_count, mut their_count) = (0, 0);
    let timing = device.lend_mut(&mut ours, |mut kept| {
        let mut run = || {
            let count = algorithms::compact(device, values.view(), Odd, kept.reborrow())?;
            our_count = count.to_vec()?[0] as usize;
            Ok(())
        };
        effort.compare(&mut run, &mut || {
            // SAFETY: the output has room for every value.
            their_count = unsafe { keep_odd(input.as_ptr(), input.len(), theirs.as_mut_ptr()) };
            Ok(())
        })
    })?;
    let odd: Vec<_> = input.iter().copied().filter(|value| Odd.keeps(value)).collect();
    ensure!(ours[..our_count] == odd && theirs[..their_count] == odd, "a compaction is wrong");
    Ok(timing)
}

#[derive(Clone, Copy, DeviceType)]
struct TopByte;

#[gpu_hd]
impl Binning<u32> for TopByte {
    fn bin(self, value: &u32) -> Option<usize> {
        Some((*value >> 24) as usize)
    }
}

pub fn histogram(setting: &Setting, peers: &Peers) -> Result<Timing> {
    let Setting { effort, device, input, .. } = setting;
    type Count = unsafe extern "C" fn(*const u32, usize, *mut u32);
    // SAFETY: that is its signature.
    let count = unsafe { peers.symbol::<Count>("count_top_bytes") }?;
    let (values, mut ours, mut theirs) = (device.lend(input)?, Vec::new(), [0; BINS]);
    let mut run = || {
        ours = algorithms::histogram(device, values.view(), TopByte, BINS)?.to_vec()?;
        Ok(())
    };
    let timing = effort.compare(&mut run, &mut || {
        theirs.fill(0);
        // SAFETY: there is a count for each byte.
        unsafe { count(input.as_ptr(), input.len(), theirs.as_mut_ptr()) };
        Ok(())
    })?;
    let mut expected = [0; BINS];
    input.iter().for_each(|value| expected[usize::from(value.to_be_bytes()[0])] += 1);
    ensure!(ours == expected && theirs == expected, "a histogram is wrong");
    Ok(timing)
}

pub fn sum(setting: &Setting, peers: &Peers) -> Result<Timing> {
    let Setting { effort, device, .. } = setting;
    type AnyOrderSum = unsafe extern "C" fn(*const f32, usize) -> f32;
    // SAFETY: that is its signature.
    let sum = unsafe { peers.symbol::<AnyOrderSum>("any_order_sum") }?;
    let mut random = fastrand::Rng::with_seed(2);
    let input: Vec<_> = (0..SUM_LEN).map(|_| random.f32()).collect();
    let (values, mut ours, mut theirs) = (device.lend(&input)?, 0.0, 0.0);
    let mut run = || {
        ours = algorithms::reduce(device, values.view(), Sum)?.to_vec()?[0];
        Ok(())
    };
    let timing = effort.compare(&mut run, &mut || {
        // SAFETY: it keeps to the slice.
        theirs = unsafe { sum(input.as_ptr(), input.len()) };
        Ok(())
    })?;
    let exact: f64 = input.iter().copied().map(f64::from).sum();
    let error = |sum: f32| (f64::from(sum) / exact - 1.0).abs();
    ensure!(error(ours) < 1e-6 && error(theirs) < 1e-3, "{ours} or {theirs} is not near {exact}");
    Ok(timing)
}
