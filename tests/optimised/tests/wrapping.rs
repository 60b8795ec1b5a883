//! In an optimised build the attribute wraps what may order floats. That changes no type and no meaning.

#![deny(warnings)]

use core::cmp::{self, Ordering, max, min};
use isokern::Failure;
use isokern::prelude::*;
use isokern_test_support::{cpu, options};

const LOW: u8 = 2;
const HIGH: u8 = 9;
const EDGE: f32 = 1.5;

/// Its methods have the names of `core`'s, and other signatures.
#[derive(DeviceType)]
struct Cursor([u8; 2], usize);

#[gpu_hd]
impl Cursor {
    fn is_empty(&mut self) -> bool {
        self.1 += 1;
        self.1 > 2
    }

    fn contains(&self, at: u32) -> Option<&u8> {
        self.0.get(at as usize)
    }

    fn lt(self, other: Self) -> Self {
        Self(other.0, self.1)
    }

    fn max(&self, other: &mut Self) -> &u8 {
        other.1 += 1;
        &self.0[1]
    }

    fn min(&self) -> u8 {
        self.0[0]
    }

    const fn clamp(self, low: Self, _: usize) -> Self {
        Self(self.0, low.1)
    }
}

#[test]
fn calls_keep_their_temporaries_borrows_and_inferred_types() {
    #[gpu_hd]
    fn called(list: &[u8], other: &mut Cursor) -> [u32; 10] {
        let (byte, mut cursor) = (list[0], Cursor([5, 6], 0));
        let mut steps = 0;
        while !cursor.is_empty() {
            steps += u32::from(*Cursor([1, 2], 0).max(other));
        }
        let widest = cmp::max(byte.into(), list[1].into());
        let least = list.iter().copied().fold(200, min);
        let min = [Cursor([7, 8], 0)].iter().map(Cursor::min).fold(byte, max);
        [
            steps + other.1 as u32,
            widest,
            least.into(),
            min.into(),
            Cursor([5, 6], 0).contains(true.into()).copied().unwrap_or(0).into(),
            cursor.lt(Cursor([9, 9], 0)).0[0].into(),
            u32::from((0..3_000_000_000).contains(&widest)) + u32::from(list[1..].is_empty()),
            0.5f32.max(byte.into()).clamp(Default::default(), list[1].into()) as u32,
            u32::from(list[..1].partial_cmp(&list[1..]) == Some(Ordering::Less)),
            u32::from(list.iter().any(|it| it.ge(&4) && list.contains(it))),
        ]
    }

    assert_eq!(called(&[3, 4], &mut Cursor([0, 0], 0)), [6, 4, 3, 7, 6, 9, 1, 3, 1, 1]);
}

#[test]
fn patterns_keep_what_they_bind() {
    #[gpu_hd]
    fn matched(charges: &mut [f32; 2], mut slot: Option<(u8, f32)>) -> [f32; 5] {
        for charge in charges.iter_mut() {
            match charge {
                ..0.0 => *charge = 0.0,
                other => *other *= 2.0,
            }
        }
        if let Some((count @ LOW..HIGH, ..EDGE)) = &mut slot {
            *count += 1;
        }
        let Some((mut count @ LOW.., ref charge @ (..0.0 | 1.0..))) = slot else { return [0.0; 5] };
        count += 1;
        let mut within = 0;
        for i in 0..20 {
            within += match i {
                LOW..HIGH => 1,
                _ => 0,
            };
        }
        let covered = match (count, Some(*charge)) {
            (..LOW, None) => 0.0,
            (LOW.., Some(x))
                if let Some(y) = Some(x)
                    && y.max(0.5) > 0.0 =>
            {
                y
            }
            (..LOW, Some(_)) | (LOW.., _) => -1.0,
        };
        [charges[0], charges[1], count.into(), within as f32, covered]
    }

    assert_eq!(matched(&mut [-1.0, 2.0], Some((2, 1.25))), [0.0, 4.0, 4.0, 7.0, 1.25]);
}

#[test]
fn attributes_and_names_of_the_users_stay_as_they_are() {
    #[derive(DeviceType)]
    struct Clamps(f32);

    #[gpu_hd]
    fn is_low(x: f32) -> bool {
        let Clamps(limited): Clamps = Clamps(x.clamp(0.0, 9.0));
        #[allow(unused_parens)]
        (0.0..EDGE).contains(&limited)
    }

    assert_eq!([1.0, 2.0].map(is_low), [true, false]);
}

#[test]
fn a_const_fn_stays_one() {
    #[gpu_hd]
    const fn least(values: &[f32], floor: f32) -> (Option<f32>, usize) {
        let (mut least, mut i) = (None, 0);
        while i < values.len() {
            least = match least {
                Some(known) if known <= values[i] => Some(known),
                _ if matches!(values[i], ..EDGE) => Some(values[i].clamp(floor, 9.0)),
                other => other,
            };
            i += 1;
        }
        (least, Cursor([0, 0], 0).clamp(Cursor([0, 0], i), i).1)
    }

    const LEAST: (Option<f32>, usize) = least(&[1.0, -3.0, 2.0], -2.0);
    assert_eq!([LEAST, least(&[1.0, -3.0, 2.0], -2.0)], [(Some(-2.0), 3); 2]);
}

#[test]
fn operators_keep_their_types_and_order() {
    #[gpu_hd]
    fn compared(list: &[u8], mut x: f32) -> [bool; 8] {
        let (unsettled, byte, own) = (2.5, list[0], x);
        let in_guard = matches!(list.first(), Some(first) if *first < list[1]);
        let changed_meanwhile = x < {
            x += 1.0;
            x
        };
        assert!(own <= x);
        [
            unsettled > x,
            byte < list.iter().sum(),
            list[..1] < list[1..],
            (byte, own) < (byte, x),
            Some(&own) >= Some(&x) || (0..2).next().clamp(None, Some(byte)) != Some(0),
            list.len() > Default::default(),
            in_guard,
            changed_meanwhile,
        ]
    }

    assert_eq!(compared(&[3, 4], 2.0), [false, true, true, true, false, true, true, true]);
}

#[test]
fn a_check_on_a_wrapped_value_has_the_users_line() {
    const LINE: u32 = line!() + 3;
    #[gpu_hd]
    fn share((count, limit): (u32, u32)) -> u32 {
        count.partial_cmp(&limit).map_or(0, |_| limit) / count
    }

    let error = map!(&cpu(&options()), share, &[(0, 5)]).unwrap_err();
    assert!(matches!(error.failure(), Failure::Check { line: LINE, .. }), "{error}");
}

#[test]
fn a_check_on_a_clamped_value_has_the_users_line() {
    const LINE: u32 = line!() + 3;
    #[gpu_hd]
    fn share((count, limit): (u32, u32)) -> u32 {
        count.clamp(limit, limit) / count
    }

    let error = map!(&cpu(&options()), share, &[(0, 5)]).unwrap_err();
    assert!(matches!(error.failure(), Failure::Check { line: LINE, .. }), "{error}");
}
