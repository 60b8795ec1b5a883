//! Other crates' data.

use isokern::foreign::SameLayout;
use isokern::math::{Complex, F16, Matrix, Symmetric2, Vector};
use isokern::prelude::*;

#[kernel]
fn stretch(_: Item, point: &mut Vector<f32, 3>, by: Matrix<f32, 3, 3>) {
    *point = by * *point;
}

#[test]
fn a_kernel_changes_other_crates_vectors_where_they_lie() {
    let device = Device::open("cpu").unwrap();
    let run = |points: &mut [_], by| {
        device.lend_mut(points, |view| device.launch::<stretch>(1, (view, by))).unwrap()
    };

    let by = nalgebra::Matrix3::new(1.0, 2.0, 3.0, 0.0, 1.0, 0.0, 0.0, 5.0, 1.0);
    let mut points = [nalgebra::Vector3::new(1.0, 2.0, 3.0)];
    let expected = by * points[0];
    run(SameLayout::as_ours_mut(&mut points), by.into());
    assert_eq!(points, [expected]);

    let by = glam::Mat3::from(Matrix::from(by));
    let mut points = [glam::Vec3::new(1.0, 2.0, 3.0)];
    assert_eq!((by * points[0]).to_array(), Vector::from(expected).0);
    run(SameLayout::as_ours_mut(&mut points), by.into());
    assert_eq!(points[0].to_array(), [14.0, 2.0, 13.0]);
}

#[test]
fn values_keep_their_meaning_both_ways() {
    let wide = nalgebra::Matrix2x3::from(Matrix([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0f64]]));
    assert_eq!((wide[(0, 2)], wide[(1, 0)]), (3.0, 4.0));
    let covariance = nalgebra::Matrix2::from(Symmetric2::from_packed([1.0, 2.0, 3.0f32]));
    assert_eq!(covariance, nalgebra::Matrix2::new(1.0, 2.0, 2.0, 3.0));

    let halves = [half::f16::from_f32(0.1)];
    assert_eq!(SameLayout::as_ours(&halves), [F16::from_f32(0.1)]);
    assert_eq!(half::f16::from(F16::from_f32(0.1)), halves[0]);

    let amplitudes = [Complex::new(1.0, -2.0f64)];
    assert_eq!(num_complex::Complex64::from_ours(&amplitudes)[0].im, -2.0);
    assert_eq!(Complex::from(num_complex::Complex64::new(1.0, -2.0)), amplitudes[0]);
}
