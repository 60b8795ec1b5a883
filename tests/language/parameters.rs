//! Every way to write a signature, from which the attribute must get the parameters' types.

use isokern::{DeviceType, gpu_hd};
use std::ops::{Add, Mul, Range};

const WIDTH: usize = 3;

type Row = [u16; WIDTH + 1];

#[derive(Clone, Copy, DeviceType)]
struct Point {
    x: i32,
    y: i32,
}

#[derive(DeviceType)]
struct Window<'a> {
    row: &'a [u16],
}

#[gpu_hd]
impl Mul<i32> for Point {
    type Output = Self;

    fn mul(self, factor: i32) -> Self::Output {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[gpu_hd]
impl<'a> Window<'a> {
    fn first<'b>(&'b self, other: &'a u16) -> &'a u16 {
        self.row.first().unwrap_or(other)
    }
}

#[gpu_hd]
fn patterns(Point { x, y: mut down }: Point, &(a, _): &(i32, u8), [b, ..]: Row, _: bool) -> i32 {
    down -= a;
    x * down + b as i32
}

#[gpu_hd]
fn bindings(ref whole @ (ref left, _): (u8, u8), &mut ref mut count: &mut u8) {
    *count = whole.1 / 2 + left / 2;
}

#[gpu_hd]
#[allow(mismatched_lifetime_syntaxes, reason = "the lifetime may be hidden")]
fn hidden(window: Window, table: &'static [u8]) -> usize {
    window.row.len() + table.len()
}

#[gpu_hd]
fn nested_opaque(step: Option<impl Fn(u32) -> u32>, items: &mut impl Iterator<Item = u32>) -> u32 {
    let first = items.next().unwrap_or(7);
    if let Some(step) = step { step(first) } else { first }
}

#[gpu_hd]
fn projected<T: Add + Copy>(value: T) -> (T::Output, <T as Add>::Output) {
    (value + value, value + value)
}

#[gpu_hd]
fn spanned(range: Range<u8>, mut items: std::slice::Iter<'_, u16>) -> Option<u16> {
    Some(items.nth(range.len())? / 2)
}

#[gpu_hd]
fn never(_: u8) -> ! {
    panic!("unused")
}

#[gpu_hd]
const unsafe fn r#match(r#type: u8) -> u8 {
    r#type / 2
}

#[gpu_hd]
fn outer(n: u8) -> u8 {
    const LIMIT: u8 = 9;
    fn inner(n: u8) -> u8 {
        if n > LIMIT {
            return LIMIT;
        }
        n
    }
    let leaves = |n: u8| {
        if n == 0 {
            return 1;
        }
        inner(n)
    };
    leaves(n)
}

table! {
    fn signatures(n: u8) for [0, 1, 200];
    with {
        let (point, row) = (Point { x: n as i32, y: 4 }, [n as u16, 10, 20, 30]);
        let mut count = 0;
        bindings((n, 8), &mut count);
    }
    cases {
        patterns(point * 2 * 3, &(5, n), row, true), count,
        hidden(Window { row: &row }, &[1, 2]), *Window { row: &row[1..] }.first(&3),
        nested_opaque(Some(|it| it + 1), &mut (n as u32..9)), projected(n as f32), projected(21),
        spanned(0..n, row.iter()), if n == 7 { never(n) } else { outer(n) },
        // SAFETY: it asks for nothing.
        unsafe { r#match(n) },
    }
}
