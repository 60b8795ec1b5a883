//! Vectors and matrices, against worked examples and their defining equations.

use std::array;

use fastrand::Rng;
use isokern::math::{AnySymmetric, Matrix, Real, Symmetric, Symmetric2, Symmetric3, Vector};
use isokern::prelude::*;
use isokern_test_support::on_every_device;

pub fn random_matrix<T: Real, const R: usize, const C: usize>(rng: &mut Rng) -> Matrix<T, R, C> {
    Matrix(array::from_fn(|_| array::from_fn(|_| T::from_f64(2.0 * rng.f64() - 1.0))))
}

pub fn random_covariance<T: Real, const N: usize, const LEN: usize>(
    rng: &mut Rng,
) -> Symmetric<T, N, LEN> {
    let root = random_matrix::<T, N, N>(rng);
    Symmetric::from_lower(&(root * root.transpose())) + Symmetric::identity() * T::from_f64(0.25)
}

#[track_caller]
fn assert_close<T: Real, const N: usize>(found: Matrix<T, N, N>, expected: Matrix<T, N, N>) {
    let tolerance = 64.0 * T::EPSILON.to_f64();
    let is_close =
        (found - expected).0.as_flattened().iter().all(|error| error.to_f64().abs() < tolerance);
    assert!(is_close, "{found:?} is not {expected:?}");
}

#[test]
fn worked_examples_hold() {
    let (a, b) = (Vector([1.0f32, 2.0, 3.0]), Vector([4.0, -5.0, 6.0]));
    assert_eq!(
        (a.dot(b), a.cross(b), -a + b * 2.0),
        (12.0, Vector([27.0, 6.0, -13.0]), Vector([7.0, -12.0, 9.0]))
    );
    let wide = Matrix([a.0, b.0]);
    assert_eq!(wide.transpose(), Matrix([[1.0, 4.0], [2.0, -5.0], [3.0, 6.0]]));
    assert_eq!(wide * wide.transpose(), Matrix([[14.0, 12.0], [12.0, 77.0]]));
    assert_eq!(wide + wide, -wide * -2.0);
    assert_eq!(Matrix::<f32, 2, 3>::identity() * a, Vector([1.0, 2.0]));

    let symmetric = Symmetric3::from_packed([4.0f32, 12.0, 37.0, -16.0, -43.0, 98.0]);
    assert_eq!(
        symmetric.cholesky(),
        Some(Matrix([[2.0, 0.0, 0.0], [6.0, 1.0, 0.0], [-8.0, 5.0, 3.0]]))
    );
    assert_eq!(
        (symmetric * a, symmetric.quadratic_form(a)),
        (Vector([-20.0, -43.0, 192.0]), 470.0)
    );
    assert_eq!(
        (symmetric - Symmetric3::identity()).packed(),
        [3.0, 12.0, 36.0, -16.0, -43.0, 97.0]
    );
}

#[test]
fn sums_run_from_the_first_element() {
    assert_eq!(Vector([1e8f32, 1.0, -1e8]).dot(Vector([1.0; 3])), 0.0);
    assert_eq!(Vector([1e8f32, -1e8, 1.0]).dot(Vector([1.0; 3])), 1.0);
}

#[test]
fn both_triangles_are_one_entry() {
    let mut symmetric = Symmetric3::<f64>::zero();
    symmetric[(0, 2)] = 7.0;
    assert_eq!((symmetric[(2, 0)], symmetric.packed()), (7.0, [0.0, 0.0, 0.0, 7.0, 0.0, 0.0]));
}

#[test]
fn an_index_past_the_edge_never_reaches_another_entry() {
    for index in [(0, 3), (3, 0), (3, 3), (usize::MAX, 0), (usize::MAX, usize::MAX)] {
        assert!(
            std::panic::catch_unwind(|| Symmetric3::<f32>::identity()[index]).is_err(),
            "{index:?}"
        );
    }
}

#[test]
fn factors_inverses_and_similarities_meet_their_definitions() {
    fn check<T: Real, const N: usize, const LEN: usize>() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..100 {
            let covariance = random_covariance::<T, N, LEN>(&mut rng);
            let factor = covariance.cholesky().unwrap();
            assert_close(factor * factor.transpose(), covariance.to_matrix());
            assert_close(
                covariance.inverse().unwrap().to_matrix() * covariance.to_matrix(),
                Matrix::identity(),
            );
            let jacobian = random_matrix::<T, 3, N>(&mut rng);
            let in_full = jacobian * covariance.to_matrix() * jacobian.transpose();
            assert_eq!(covariance.similarity(&jacobian), Symmetric3::from_lower(&in_full));
        }
    }
    check::<f32, 1, 1>();
    check::<f32, 2, 3>();
    check::<f32, 5, 15>();
    check::<f64, 5, 15>();
    check::<f64, 8, 36>();
}

#[test]
fn only_a_finite_positive_definite_matrix_has_an_inverse() {
    for packed in [[0.0f32; 3], [1.0, 1.0, 1.0], [1.0, 2.0, 1.0], [-1.0, 0.0, -1.0]] {
        assert_eq!(Symmetric2::from_packed(packed).inverse(), None, "{packed:?}");
    }
    for (position, spoiler) in
        (0..6).flat_map(|position| [(position, f32::NAN), (position, f32::INFINITY)])
    {
        let mut packed = Symmetric3::identity().packed();
        packed[position] = spoiler;
        assert_eq!(Symmetric3::from_packed(packed).inverse(), None, "{packed:?}");
    }
}

#[test]
fn a_general_inverse_needs_no_first_pivot() {
    let matrix = Matrix([[0.0f64, 2.0, 1.0], [1.0, 0.0, 0.0], [4.0, 2.0, 3.0]]);
    assert_eq!(matrix.determinant(), -4.0);
    let inverse = Matrix([[0.0, 1.0, 0.0], [0.75, 1.0, -0.25], [-0.5, -2.0, 0.5]]);
    assert_eq!(matrix.inverse(), Some(inverse));

    let singular = Matrix([[1.0f32, 2.0], [2.0, 4.0]]);
    assert_eq!((singular.determinant(), singular.inverse()), (0.0, None));
    assert_eq!(Matrix::<f32, 3, 3>::default().determinant(), 0.0);
    assert_eq!(Matrix([[f32::INFINITY]]).inverse(), None);
    assert!(Matrix([[0.0, 1.0], [f32::NAN, 1.0]]).determinant().is_nan());

    let mut rng = Rng::with_seed(5);
    for _ in 0..100 {
        let covariance = random_covariance::<f64, 5, 15>(&mut rng);
        let mut shuffled = covariance.to_matrix();
        shuffled.0.swap(0, 3);
        assert_close(shuffled * shuffled.inverse().unwrap(), Matrix::identity());
        let factor = covariance.cholesky().unwrap();
        let root: f64 = (0..5).map(|i| factor[(i, i)]).product();
        assert!((shuffled.determinant() / (root * root) + 1.0).abs() < 1e-13);
    }
}

#[gpu_hd]
fn propagated<const N: usize, S: AnySymmetric<f32, N>>(errors: S, step: &Matrix<f32, N, N>) -> S {
    let moved: S = errors.similarity(step);
    moved + errors * 0.5
}

#[gpu_hd]
fn everyday_algebra(
    mut m: Matrix<f32, 3, 3>,
) -> (Matrix<f32, 3, 3>, Symmetric2<f32>, Vector<f32, 3>) {
    let mut errors = Symmetric2::from_lower(&m.block::<2, 2>(1, 1));
    errors = -propagated(errors, &m.block(0, 0));
    errors -= Symmetric2::default();
    errors /= -0.5;
    let corner = errors * m.block::<2, 2>(0, 1) + m.block::<2, 2>(0, 0) * errors - errors * errors;
    m.set_block(0, 1, &corner);
    m *= 2.0;
    let mut v = 3.0 * m.row(2);
    v += m.column(0) / 2.0;
    v.set_segment(0, v.segment::<2>(1));
    m += v.outer(Vector([1.0, 0.0, 0.0]));
    v[2] = Matrix([[0.0, m[(2, 1)]], [1.0, 2.0]]).inverse().map_or(0.0, |it| it.determinant());
    (m, errors, v)
}

on_every_device!(operators_and_blocks);

fn operators_and_blocks(device: &Device) {
    let input = Matrix([[1.0, 0.0, 2.0], [1.0, 1.0, 0.0], [0.0, 1.0, 2.0]]);
    let expected = (
        Matrix([[9.0, -52.0, -128.0], [14.0, -110.0, -284.0], [12.0, 2.0, 4.0]]),
        Symmetric2::from_packed([3.0, 5.0, 12.0]),
        Vector([7.0, 12.0, -0.5]),
    );
    assert_eq!(map!(device, everyday_algebra, &[input]).unwrap(), [expected]);
}
