//! `Option`, `Result`, `Ordering` and `bool`.

use crate::edges::{pairs, small_pairs};
use core::cmp::Ordering;
use isokern::prelude::*;

const OPTIONS: [Option<i32>; 4] = [None, Some(0), Some(3), Some(-8)];
const RESULTS: [Result<i32, u8>; 4] = [Ok(0), Ok(5), Err(0), Err(9)];

table! {
    fn option((a, b): (Option<i32>, Option<i32>)) for pairs(&OPTIONS, &OPTIONS);
    cases {
        (a.is_some(), a.is_none()), a.is_some_and(|x| x > 0), a.is_none_or(|x| x > 0),
        (a == b, a < b, a.cmp(&b)), (a.min(b), a.max(b)), a == Some(3),
        a.as_ref(), (a.as_ref().copied(), a.as_ref().cloned()), a.clone(),
        a.or(Some(1)).unwrap(), a.or(Some(1)).expect("has a value"),
        a.unwrap_or(7), a.unwrap_or_else(|| b.unwrap_or_default()),
        a.map(|x| x as f32 / 2.0), a.map_or(1, |x| x * 2), a.map_or_else(|| 4, i32::abs),
        a.map(Some), a.map(|_| b).flatten(), a.ok_or(1_u8), a.ok_or_else(|| b),
        (a.and(b), a.or(b), a.xor(b)), a.or_else(|| b), a.zip(b),
        a.and_then(|x| 24_i32.checked_div(x)), a.filter(|x| *x != 3), a.filter(|&x| x < 0),
        { let mut a = a; (a.take(), a) },
        { let mut a = a; (a.replace(4), a) },
        { let mut a = a; *a.insert(4) += 1; a },
        { let mut a = a; *a.get_or_insert(4) += 1; a },
        { let mut a = a; *a.get_or_insert_with(|| 9) += 1; a },
        { let mut a = a; if let Some(x) = a.as_mut() { *x -= 1 } a.as_mut().copied() },
        sum_of_both(a, b),
        (|| Some(a? * 2 + b?))(),
    }
}

#[gpu_hd]
fn sum_of_both(a: Option<i32>, b: Option<i32>) -> Option<i32> {
    Some(a? + b?)
}

table! {
    fn result((a, b): (Result<i32, u8>, Result<i32, u8>)) for pairs(&RESULTS, &RESULTS);
    cases {
        (a.is_ok(), a.is_err()), (a.ok(), a.err()), (a == b, a < b), a.as_ref(),
        (a.is_ok_and(|x| x > 0), a.is_err_and(|e| e > 0)),
        a.or(Ok::<i32, u8>(1)).unwrap(), a.or(Ok::<i32, u8>(1)).expect("has a value"),
        a.and(Err::<i32, u8>(2)).unwrap_err(),
        (a.unwrap_or(7), a.unwrap_or_default(), a.unwrap_or_else(i32::from)),
        a.map(|x| x > 1), a.map_err(|e| e as f64), a.map_or(1, |x| -x),
        a.map_or_else(|e| e as i32, |x| x + 100), (a.and(b), a.or(b)),
        a.and_then(|x| b.map(|y| x - y)), a.or_else(|e| if e == 0 { b } else { Err(1) }),
        { let mut a = a; if let Err(e) = a.as_mut() { *e += 1 } a },
        match quotient(a, b) {
            Ok(x) => x,
            Err(Fault::Code(code)) => 100 + code as i32,
            Err(Fault::Zero) => -1,
        },
    }
}

#[derive(Clone, Copy, DeviceType)]
enum Fault {
    Code(u8),
    Zero,
}

#[gpu_hd]
impl From<u8> for Fault {
    fn from(code: u8) -> Self {
        Self::Code(code + 1)
    }
}

#[gpu_hd]
fn quotient(a: Result<i32, u8>, b: Result<i32, u8>) -> Result<i32, Fault> {
    Ok(a?.checked_div(b?).ok_or(Fault::Zero)?)
}

table! {
    fn ordering_and_bool((a, b): (i32, i32)) for small_pairs();
    with {
        let order = a.cmp(&b);
    }
    cases {
        (order.is_eq(), order.is_ne()), (order.is_lt(), order.is_le()),
        (order.is_gt(), order.is_ge()), order.reverse(), order as i32,
        order.then(a.cmp(&2)), order.then_with(|| 2.cmp(&b)),
        (order == Ordering::Less, order < Ordering::Greater),
        (a.eq(&b), a.ne(&b)), (a.lt(&b), a.le(&b)), (a.gt(&b), a.ge(&b)),
        ((a, b) < (b, 2), (a, b).cmp(&(3, 3)), (a, b).max((b, a))),
        ([a, b] <= [b, 2], [a, b].cmp(&[3, 3])), (a as f32, 0.0).partial_cmp(&(3.0, b as f32 / 0.0)),
        (core::cmp::min(a, b), core::cmp::max(a, b), Ord::max(a, 2)), (&a).min(&b),
        (a < b).then_some(a), (b != 0).then(|| a / b), (a < b).cmp(&true),
    }
}
