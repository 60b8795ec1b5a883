//! `math::` in `f64`, against SLEEF's functions of the same accuracy.

use super::{Row, Setting};
use crate::measure::Timing;
use anyhow::{Result, ensure};
use isokern::prelude::*;

/// The arrays stay in the second cache.
const LEN: usize = 1 << 14;

macro_rules! rows {
    ($($name:ident($($argument:ident),*) from $least:literal;)*) => {
        pub const ROWS: &[Row] = &[$((concat!("f64 ", stringify!($name)), "SLEEF", Some(0.7), |setting| {
            #[kernel]
            fn evaluate(_: Item, result: &mut f64, $($argument: &f64),*) {
                *result = math::$name($(*$argument),*);
            }
            compare(setting, stringify!($name), $least, |results, [$($argument,)* ..]| {
                setting.device.launch::<evaluate>(LEN, (results.view_mut(), $($argument.view()),*))
            })
        })),*];
    };
}

rows! {
    exp(x) from -10.0;
    ln(x) from 0.0;
    sin(x) from -10.0;
    atan2(y, x) from -10.0;
    pow(x, y) from 0.0;
}

/// The arguments are spread evenly from `least` to 10.
fn compare(
    setting: &Setting,
    name: &str,
    least: f64,
    ours: impl Fn(&mut Buffer<f64>, &[Buffer<f64>; 2]) -> Result<(), isokern::Error>,
) -> Result<Timing> {
    type Function = unsafe extern "C" fn(*mut f64, *const f64, *const f64, usize);
    // SAFETY: that is its signature.
    let peer = unsafe { setting.peers.symbol::<Function>(&format!("sleef_{name}")) }?;
    let mut random = fastrand::Rng::with_seed(5);
    let [a, b] =
        [(); 2].map(|()| Vec::from_iter((0..LEN).map(|_| least + (10.0 - least) * random.f64())));
    let arguments = [setting.device.upload(&a)?, setting.device.upload(&b)?];
    let (mut results, mut theirs) = (setting.device.zeroed(LEN)?, vec![0.0; LEN]);
    let timing =
        setting.effort.compare(&mut || Ok(ours(&mut results, &arguments)?), &mut || {
            // SAFETY: each array has that many elements.
            unsafe { peer(theirs.as_mut_ptr(), a.as_ptr(), b.as_ptr(), LEN) };
            Ok(())
        })?;
    let agree = |(a, b): (&f64, &f64)| a.to_bits().abs_diff(b.to_bits()) <= 2;
    ensure!(results.to_vec()?.iter().zip(&theirs).all(agree), "{name} differs from SLEEF's");
    Ok(timing)
}
