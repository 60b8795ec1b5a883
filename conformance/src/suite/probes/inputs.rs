//! Operands: every pair of edge values, then random ones.

use fastrand::Rng;

const RANDOM_CASES: usize = 1500;

pub(super) fn generator() -> Rng {
    Rng::with_seed(1)
}

fn pairs<T: Copy>(edges: &[T], mut random: impl FnMut(&mut Rng) -> T) -> Vec<[T; 2]> {
    let mut rng = generator();
    let of_edges = edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b]));
    of_edges.chain((0..RANDOM_CASES).map(|_| [random(&mut rng), random(&mut rng)])).collect()
}

macro_rules! floats {
    ($name:ident, $T:ident, $Bits:ident) => {
        pub(super) fn $name() -> Vec<[$T; 2]> {
            let signalling = $T::from_bits($T::INFINITY.to_bits() + 1);
            let magnitudes = [
                [0.0, 0.5, 1.0, 2.5, 2_147_483_648.0, 1e30],
                [$T::from_bits(1), $T::MIN_POSITIVE, $T::MAX, $T::INFINITY, $T::NAN, signalling],
            ];
            let edges: Vec<$T> =
                magnitudes.as_flattened().iter().flat_map(|&it| [it, -it]).collect();
            pairs(&edges, |rng| match rng.u8(..3) {
                0 => $T::from_bits(rng.$Bits(..)),
                1 => rng.$T() * 2.0 - 1.0,
                _ => rng.$T() * 200.0 - 100.0,
            })
        }
    };
}

floats!(singles, f32, u32);
floats!(doubles, f64, u64);

pub(super) fn integers() -> Vec<[u64; 2]> {
    let around = |bit: u32| [(1 << bit) - 1, 1 << bit];
    let edges = [0, 7, 8, 15, 16, 31, 32, 63].into_iter().flat_map(around).chain([u64::MAX]);
    pairs(&edges.collect::<Vec<_>>(), |rng| rng.u64(..) >> rng.u32(..64))
}
