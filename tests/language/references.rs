use crate::edges::small_pairs;
use isokern::prelude::*;

#[gpu_hd]
fn larger<'a>(a: &'a mut i32, b: &'a mut i32) -> &'a mut i32 {
    if *a > *b { a } else { b }
}

#[gpu_hd]
fn add_to(target: &mut i32, amount: &i32) {
    *target += amount;
}

#[gpu_hd]
fn advance(cursor: &mut &[i32]) -> Option<i32> {
    let (first, rest) = cursor.split_first()?;
    *cursor = rest;
    Some(*first)
}

#[gpu_hd]
fn longer<'a>(a: &'a [i32], b: &'a [i32]) -> &'a [i32] {
    if a.len() > b.len() {
        return a;
    }
    b
}

#[gpu_hd]
fn fallback() -> &'static [i32] {
    &[4, 5, 6]
}

#[derive(DeviceType)]
struct Writer<'a> {
    output: &'a mut [i32],
    scale: &'a i32,
    written: usize,
}

#[gpu_hd]
impl Writer<'_> {
    fn put(&mut self, value: i32) {
        self.output[self.written] = value * self.scale;
        self.written += 1;
    }

    fn latest(&mut self) -> Option<&mut i32> {
        self.output[..self.written].last_mut()
    }
}

const ROWS: &[&[i32]] = &[&[1], &[2, 3]];

/// On a device, each of these returns a reference to something of its own.
#[gpu_hd]
#[inline(never)]
fn rows() -> &'static [&'static [i32]] {
    ROWS
}

#[gpu_hd]
#[inline(never)]
fn pick<'a>(choose: impl Fn() -> &'a i32) -> &'a i32 {
    choose()
}

table! {
    fn references((a, b): (i32, i32)) for small_pairs();
    cases {
        { let (mut x, mut y) = (a, b); *larger(&mut x, &mut y) *= 2; (x, y) },
        { let (mut x, mut y) = (a, b); let mut r = &mut x; *r += 1; r = &mut y; *r -= 1; (x, y) },
        { let mut x = a; let r = &mut x; add_to(r, &b); add_to(r, &(b + 1)); add_to(&mut *r, &&2); x },
        { let mut x = a; let mut r = &mut x; let rr = &mut r; **rr += b; add_to(rr, &1); x },
        rows()[a as usize % 2], { let (x, y) = (pick(|| &a), pick(|| &b)); *x - *y },
        (&a + &b, &a * b, -&a), (&a == &b, &&a < &&b), (&&&a).abs(),
        { let list = [a, b]; let mut cursor = &list[..]; (advance(&mut cursor), advance(&mut cursor), advance(&mut cursor)) },
        { let list = [a, b, 1, 2]; longer(&list[a as usize % 4..], &[7, 8]).iter().sum::<i32>() },
        { let slice: &[i32] = match a { 0 => &[], 1 => &[1, 2], _ => fallback() }; slice },
        { let kept = &(a + b, a * b); let field = &kept.1; (kept.0, *field) },
        { let temporary = &mut [a, b]; temporary[0] += 1; *temporary },
        { let (mut x, mut y) = (a, b); for r in [&mut x, &mut y] { *r *= 3 } (x, y) },
        { let mut pair = (a, [b; 2]); let (x, list) = &mut pair; list[1] += *x; *x = 0; pair },
        {
            let mut output = [0; 3];
            let mut writer = Writer { output: &mut output, scale: &b, written: 0 };
            writer.put(a);
            writer.put(7);
            if let Some(latest) = writer.latest() { *latest += 1 }
            output
        },
    }
}
