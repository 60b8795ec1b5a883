//! Comparisons, clones and sorts, on types whose methods disagree and orders that contradict.

use crate::digest::{Digest, sequence};
use crate::edges::small_pairs;
use crate::spies::{Odd, see};
use core::cmp::{self, Ordering};
use isokern::prelude::*;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
struct Derived(Odd, i32);

#[derive(Clone, Copy, DeviceType)]
struct Copied(Odd);

#[derive(Clone, Copy, DeviceType)]
struct Generic<T>(T);

/// All eight comparisons.
#[gpu_hd]
fn compared<T: Ord + ?Sized>(a: &T, b: &T) -> u64 {
    let by_operator = [*a == *b, *a != *b, *a < *b, *a <= *b, *a > *b, *a >= *b];
    (by_operator, T::partial_cmp(a, b), T::cmp(a, b)).digest()
}

table! {
    fn comparisons_reach_the_methods_that_core_reaches((i, j): (i32, i32)) for small_pairs();
    with {
        let (a, b) = (Odd(i), Odd(j));
    }
    cases {
        compared(&a, &b), compared(&&a, &&b), compared(&Some(a), &Some(b)), compared(&[a, a], &[a, b]),
        compared(&[a, b][..], &[b][..]), compared(&(a, a), &(a, b)), compared(&(a, 1), &(b, 1)),
        compared(&((1, a), (1, b)), &((1, a), (1, a))), compared(&Ok::<_, u8>(a), &Ok(b)),
        compared(&Derived(a, 1), &Derived(b, 1)), (a == &b, a != &b, &a == &b), [a] == [&b],
        [a.eq(&b), a.ne(&b), a.lt(&b), a.le(&b), a.gt(&b), a.ge(&b)],
        [a.min(b), a.max(b), a.clamp(b, a), cmp::max(a, b), cmp::min(a, b), *(&a).max(&b)],
        (Some(a).max(Some(b)), (a, 1).min((b, 1))),
        ([a, b, Odd(2)].into_iter().max(), [a, b, Odd(2)].iter().min()),
        ([i, j, 2].into_iter().max_by_key(|&x| Odd(x)), [i, j, 2].into_iter().min_by_key(|&x| Odd(x))),
        ([a, Odd(5)].contains(&b), [a, b].starts_with(&[b]), [a, b].ends_with(&[a])),
        ([a, b].is_sorted(), [a, b].iter().eq(&[b, b])),
        [(a..Odd(4)).contains(&b), (a..=Odd(4)).contains(&b), (a..b).is_empty(), (a..=b).is_empty()],
    }
}

table! {
    fn clones_reach_the_methods_that_core_reaches((i, j): (i32, i32)) for small_pairs();
    with {
        let (a, b) = (Odd(i), Odd(j));
    }
    cases {
        (a.clone(), (a, 1).clone(), [a, b].clone()), (Some(a).clone(), Some(&a).cloned()),
        (Derived(a, 1).clone().0, Copied(a).clone().0, Generic(a).clone().0),
        { let mut all = [a; 3]; all.fill(b); all },
        { let mut all = [a; 2]; all.clone_from_slice(&[b, a]); all },
        { let mut all = [a; 2]; all.clone_from(&[b, a]); all },
        { let mut pair = (a, 1); pair.clone_from(&(b, 2)); pair },
        { let mut option = (i > 0).then_some(a); option.clone_from(&(j > 0).then_some(b)); option },
        { let mut whole = Derived(a, 1); whole.clone_from(&Derived(b, 2)); whole.0 },
        sequence([a, b].iter().cloned()), sequence(core::iter::repeat(a).take(2)),
        sequence([a, b].into_iter().cycle().take(5)),
        { let get = move || a; get.clone()() }, drop(Derived(a, 1)),
    }
}

/// Has methods with the names of a slice's.
#[derive(DeviceType)]
struct Sorter(i32);

#[gpu_hd]
impl Sorter {
    fn sort(&self) -> i32 {
        self.0 + 1
    }
}

#[gpu_hd]
trait Search {
    fn binary_search<const N: usize>(self, wanted: impl Into<i32>) -> i32;
}

#[gpu_hd]
impl Search for [i32; 2] {
    fn binary_search<const N: usize>(self, wanted: impl Into<i32>) -> i32 {
        self[N] + wanted.into()
    }
}

table! {
    fn sorts_and_searches_take_the_same_steps((len, m): (usize, i32)) for [0, 1, 7, 20, 21, 41, 70].map(|len| [(len, 3), (len, 11)]).concat();
    with {
        let all: [i32; 70] = core::array::from_fn(|i| (i * i * 5 % 71) as i32 % (4 * m));
    }
    cases {
        { let mut v = all; v[..len].sort_unstable_by_key(|x| x % m); v },
        { let (mut v, mut log) = (all, 0); v[..len].sort_by(|a, b| see(&mut log, (*a, *b)).0.cmp(&(b % m))); (v, log) },
        { let mut v = all.map(|x| Odd(x)); <[Odd]>::sort_unstable(&mut v[..len]); v },
        {
            let mut v = all.map(|x| (x % m) as f32 / (x % 5) as f32);
            v.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
            v
        },
        { let mut log = 0; (all[..len].binary_search_by(|x| see(&mut log, x / m).cmp(&1)), log) },
        (all[..len].binary_search(&m), all[..len].partition_point(|&x| x < m), all[..len].is_sorted_by(|a, b| a < b)),
        (Sorter(m).sort(), Sorter::sort(&Sorter(m)), [m, 2].binary_search::<1>(3u8)),
    }
}

#[test]
fn the_sort_is_stable_and_not_quadratic() {
    #[gpu_hd]
    fn sort(pairs: &mut [(u32, usize)]) -> usize {
        let mut comparisons = 0;
        pairs.sort_unstable_by(|a, b| {
            comparisons += 1;
            a.0.cmp(&b.0)
        });
        comparisons
    }

    for len in (0..200).chain([20_000]) {
        let scrambled = |i: usize| (i as u32).wrapping_mul(0x9E37_79B9) % (len as u32 / 3 + 1);
        let mut pairs: Vec<_> = (0..len).map(|i| (scrambled(i), i)).collect();
        let mut expected = pairs.clone();
        expected.sort();
        assert!(sort(&mut pairs) <= len * 100);
        assert_eq!(pairs, expected);
    }
}

type Real = f32;
type Wide = f64;
type Count = i16;

#[test]
fn a_path_through_an_alias_reaches_the_exact_method() {
    #[gpu_hd]
    fn through_aliases([a, b]: [Real; 2]) -> ([u32; 4], u64, i16) {
        let bits = <Real>::to_bits;
        let greatest = [a, b].into_iter().fold(Real::MIN, Real::max);
        let of_real =
            [bits(greatest), Real::to_bits(Real::min(a, b)), bits(a / b), bits(<Real>::abs(b))];
        (of_real, Wide::to_bits(Wide::from(a / b)), Count::pow(Count::abs(-3), 2))
    }

    let expected = ([0, 1u32 << 31, 0x7FC0_0000, 0], 0x7FF8_u64 << 48, 9);
    assert_maps!(through_aliases, [[0.0, -0.0], [-0.0, 0.0]], [expected; 2]);
}
