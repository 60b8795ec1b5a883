//! `F16`, and the products with integers.

use isokern::math::F16;
use isokern::prelude::*;
use isokern_test_support::on_every_device;

/// By the definition. The bits of infinity give the next power of two.
fn value_of(bits: u16) -> f32 {
    let (exponent, fraction) = (i32::from(bits >> 10), f32::from(bits & 1023));
    let significand = if exponent == 0 { fraction } else { 1024.0 + fraction };
    significand * 2f32.powi(exponent.max(1) - 25)
}

#[gpu_hd]
fn narrowed(x: f32) -> u16 {
    F16::from_f32(x).to_bits()
}

#[gpu_hd]
fn widened(bits: u16) -> f32 {
    F16::from_bits(bits).into()
}

on_every_device!(every_value_and_midpoint);

fn every_value_and_midpoint(device: &Device) {
    let mut cases = vec![(f32::INFINITY, 0x7C00), (f32::MAX, 0x7C00), (f32::from_bits(1), 0)];
    for bits in 0..0x7C00 {
        let (own, middle) = (value_of(bits), value_of(bits).midpoint(value_of(bits + 1)));
        let even = bits + bits % 2;
        cases.extend([
            (own, bits),
            (middle.next_down(), bits),
            (middle, even),
            (middle.next_up(), bits + 1),
        ]);
    }
    cases.extend(cases.clone().iter().map(|&(x, bits)| (-x, bits | 0x8000)));
    cases.extend([(f32::NAN, 0x7E00), (-f32::NAN, 0x7E00)]);
    let (inputs, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    assert!(map!(device, narrowed, &inputs).unwrap() == expected);

    let all = Vec::from_iter(0..=u16::MAX);
    for (bits, found) in all.iter().zip(map!(device, widened, &all).unwrap()) {
        let sign = if bits >> 15 == 0 { 1.0 } else { -1.0 };
        let expected = match bits & 0x7FFF {
            0x7C00 => sign * f32::INFINITY,
            0x7C01.. => f32::NAN,
            finite => sign * value_of(finite),
        };
        assert_eq!(found.to_bits(), expected.to_bits(), "{bits:#x}");
    }
}

#[gpu_hd]
fn products((a, b): (u64, u64)) -> (u64, [f64; 4], bool) {
    let powers = [0, 5, -2, i32::MIN].map(|exponent| math::powi((a % 7) as f64 - 3.0, exponent));
    (math::mul_high(a, b), powers, F16::from_f32(-0.0) == F16::default())
}

on_every_device!(products_with_integers);

fn products_with_integers(device: &Device) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut inputs = Vec::from_iter((0..200).map(|_| (rng.u64(..), rng.u64(..))));
    inputs.extend([(u64::MAX, u64::MAX), (0, u64::MAX), (1 << 32, 1 << 32)]);
    for (&(a, b), found) in inputs.iter().zip(map!(device, products, &inputs).unwrap()) {
        let (high, x) = ((u128::from(a) * u128::from(b)) >> 64, (a % 7) as f64 - 3.0);
        let powers = [1.0, x * x * x * x * x, 1.0 / (x * x), x.powf(i32::MIN.into())];
        assert_eq!(found, (high as u64, powers, true), "{a} {b}");
    }
}
