use isokern::math::Complex;
use isokern::prelude::*;
use isokern_test_support::on_every_device;
use std::f32::consts::{FRAC_PI_2, LN_2};

type C = Complex<f32>;

#[gpu_hd]
fn results((a, b): (C, C)) -> [C; 8] {
    let mut all = a;
    all *= b;
    all += 2.0 * a.conj() - 1.0;
    all /= b;
    all *= 5.0;
    [a + b, a * b, a / b, all, a.sqrt(), (-a).sqrt(), C::new(a.norm(), a.norm_sqr()), b.ln()]
}

on_every_device!(worked_examples);

fn worked_examples(device: &Device) {
    let expected = [
        (3.0, 6.0),
        (-8.0, 6.0),
        (2.0, -1.5),
        (-5.0, 7.5),
        (2.0, 1.0),
        (1.0, -2.0),
        (5.0, 25.0),
        (LN_2, FRAC_PI_2),
    ];
    let found = map!(device, results, &[(C::new(3.0, 4.0), C::new(0.0, 2.0))]).unwrap();
    assert_eq!(found, [expected.map(|(re, im)| C::new(re, im))]);
}

#[test]
fn the_ends_of_the_range_do_not_overflow() {
    let is_near = |found: C, expected: C| (found - expected).norm() <= 1e-6 * expected.norm();
    for size in [f32::from_bits(1), 1e-30, 1.0, 1e30, f32::MAX] {
        let unit = C::new(-1.0, 1.0);
        assert!(is_near((unit * size).sqrt(), unit.sqrt() * size.sqrt()), "{size:e}");
    }
    assert_eq!(C::new(3e30, 4e30) / C::new(3e30, 4e30), C::from(1.0));
    assert_eq!([0.0, -0.0].map(|im| C::new(-4.0, im).sqrt().im), [2.0, -2.0]);
    assert_eq!(C::from(100.0).exp(), C::from(f32::INFINITY));
    assert!(is_near(C::new(0.5, -2.0).exp().ln(), C::new(0.5, -2.0)));
}
