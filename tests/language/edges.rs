//! The inputs on which implementations tend to differ.

/// Small numbers, the neighbours of the limits and of their roots, and patterns of bits.
macro_rules! integer_edges {
    ($T:ident) => {{
        let (bits, root) = ($T::BITS as i128, $T::MAX.isqrt() as i128);
        let (min, max) = ($T::MIN as i128, $T::MAX as i128);
        let small = [0, 1, 2, 3, 7, 9, 10, 100, -1, -2, -7, -10];
        let large = [min, min + 1, max - 1, max, max / 2, max / 2 + 1, max / 2 + 2, min / 2];
        let roots = [root, root + 1, -root - 1, root * root, root * root - 1, 1 << (bits / 2)];
        let patterns = [0x0123_4567_89AB_CDEF, 0xF0E1_D2C3_B4A5_9660];
        [&small[..], &large, &roots, &patterns]
            .concat()
            .into_iter()
            .map(|x| x as $T)
            .collect::<Vec<_>>()
    }};
}

/// Both signs of the special values, of ties in rounding, and of the limits of the integers.
macro_rules! float_edges {
    ($T:ident) => {{
        let tiny = $T::from_bits(1);
        let signalling = $T::from_bits($T::INFINITY.to_bits() + 1);
        let special =
            [0.0, tiny, 3.0 * tiny, $T::MIN_POSITIVE, $T::MAX, $T::INFINITY, $T::NAN, signalling];
        let whole = 1.0 / $T::EPSILON;
        let rounding = [$T::next_down(0.5), 0.5, 1.5, 2.5, whole - 0.5, whole + 1.0];
        let ordinary = [0.1, 1.0, 1.0 + $T::EPSILON, 3.0, 1e30];
        let limits = [7, 8, 15, 16, 31, 32, 63, 64].map(|bits| (1_u128 << bits) as $T);
        let values =
            [&special[..], &rounding, &ordinary, &limits, &limits.map($T::next_down)].concat();
        values.into_iter().flat_map(|x| [x, -x]).collect::<Vec<$T>>()
    }};
}

pub(crate) use {float_edges, integer_edges};

pub fn pairs<A: Copy, B: Copy>(first: &[A], second: &[B]) -> Vec<(A, B)> {
    first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b))).collect()
}

/// Every pair of small numbers, of both signs.
pub fn small_pairs() -> Vec<(i32, i32)> {
    let small = Vec::from_iter(-3..=9);
    pairs(&small, &small)
}

/// Lists with ties and without, each with every length and count from 0 to past its end.
pub fn lists() -> Vec<([i32; 6], (usize, usize))> {
    let lists =
        [[1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1], [2, -1, 2, 0, -1, 2], [0; 6], [3, 9, -4, 0, 7, 1]];
    pairs(&lists, &pairs(&Vec::from_iter(0..=6), &Vec::from_iter(0..=7)))
}
