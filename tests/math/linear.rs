//! Vectors and matrices, against worked examples and their defining equations.

use std::array;

use fastrand::Rng;
use isokern::math::{Matrix, Real, Symmetric, Symmetric2, Symmetric3, Vector};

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
