//! Branches, loops, jumps, and the order of evaluation.

use crate::edges::small_pairs;
use isokern::prelude::*;

table! {
    fn branches_and_loops((a, b): (i32, i32)) for small_pairs();
    cases {
        if a < b { 1 } else if a == b { 2 } else { 3 },
        { let x; if a < b { x = a } else { x = -b } x },
        { let x = a; let x = { let x = x * 2; x + b }; let x = x as f32; x },
        { let mut n = a; let mut steps = 0; while n < b { n += 2; steps += 1 } (n, steps) },
        { let mut n = a; loop { n += 3; if n > b { break n * 2 } } },
        { let mut n = 0; while { n += 1; n < a } { if n == b { break } } n },
        { let mut sum = 0; let mut n = 0; while n < a { n += 1; if n == b { continue } sum += n } sum },
        { let mut sum = 0; for i in a..b { if i % 2 == 0 { continue } sum += i } sum },
        { let mut sum = 0; for i in a..=b { if i == b { continue } sum += i } sum },
        { let (mut sum, mut end) = (0, b); for mut i in a..end { end -= 1; i += 1; sum += i } (sum, end) },
        {
            let mut visits = 0;
            'rows: for row in 0..a {
                for column in 0..b {
                    match row * column {
                        6 => continue 'rows,
                        12 => break 'rows,
                        4 => break,
                        _ => visits += 1 + row,
                    }
                }
                visits += 100;
            }
            visits
        },
        'search: loop { for i in 0..9 { if i * a > b { break 'search Some(i) } } break None },
        'early: { if a < 0 { break 'early 0 } if b < 0 { break 'early 1 } a * b },
        { let mut sum = 0; for i in 0..5 { sum += 1 + if i == a { continue } else if i == b { break } else { i } } sum },
        if let Some(q) = a.checked_div(b) && q > 0 && let 1..=2 = a % 3 { q } else { -1 },
        (first_multiple(a, b), halve(a), nested(a)),
        { let x: i32 = if a > 99 { fail() } else { a }; x },
        if cfg!(debug_assertions) { a } else { b },
        { assert!(a < 10); assert_eq!(a + b, b + a); assert_ne!(a, 99, "a is {a}"); debug_assert!(b < 10) },
    }
}

#[gpu_hd]
fn first_multiple(of: i32, from: i32) -> i32 {
    for candidate in from..from + 4 {
        if of != 0 && candidate % of == 0 {
            return candidate;
        }
    }
    -99
}

#[gpu_hd]
fn halve(x: i32) -> i32 {
    let (half, 0) = (x / 2, x % 2) else { return -1 };
    half
}

#[gpu_hd]
fn nested(x: i32) -> i32 {
    const OFFSET: i32 = 11;

    fn twice(x: i32) -> i32 {
        2 * x + OFFSET
    }

    twice(twice(x))
}

#[gpu_hd]
fn fail() -> ! {
    panic!("out of range")
}

/// Counts, and gives the count before.
#[gpu_hd]
fn next(counter: &mut i32) -> i32 {
    *counter += 1;
    *counter - 1
}

#[derive(Clone, Copy, DeviceType)]
struct Two {
    first: i32,
    second: i32,
}

table! {
    fn order_of_evaluation((a, b): (i32, i32)) for small_pairs();
    cases {
        { let mut c = a; next(&mut c) * 10 - next(&mut c) },
        { let mut c = a; c + { c = b; c } * c },
        { let mut c = a; (c, next(&mut c), c) },
        { let mut c = a; [c, next(&mut c), c] },
        { let mut c = a; ([next(&mut c); 3], [next(&mut c); 0], c) },
        { let mut c = a; let two = Two { second: next(&mut c), first: next(&mut c) }; (two.first, two.second) },
        { let mut c = a; first_multiple(c, next(&mut c) + c) },
        { let mut c = a; c.wrapping_sub(next(&mut c) * 2) },
        { let mut c = a; c += { c = b; 1 }; c },
        { let (mut c, mut list) = (0, [0; 2]); list[next(&mut c) as usize] = 5 + next(&mut c); list },
        { let mut list = [a, b]; list[{ list[1] = 50; 1 }] },
        { let mut list = [a, b]; (list, { list[0] = 50; list }) },
        { let (mut i, mut list) = (0, [a, b]); let at = &mut list[i]; i += 1; *at = 50; (list, i) },
        { let mut c = a; (c > 0 && next(&mut c) > b || next(&mut c) > 2, c) },
        { let mut c = a; ((c > 0) & (next(&mut c) > b), c) },
        { let (mut x, mut y) = (a, b); (x, y) = (y, x + y); [x, y] = [y, x]; (x, y) },
        { let mut two = Two { first: a, second: b }; two = Two { first: two.second, second: two.first }; two.second },
        { let mut list = [a, b, 7]; list = [list[2], list[0], list[1]]; list },
        { let mut c = a; match next(&mut c) { 0 => c, 1 | 2 => -c, other => other * c } },
        { let mut c = a; let _ = next(&mut c); _ = next(&mut c); next(&mut c); c },
        { let mut list = [a, b]; let mut sum = 0; for x in list { list[1] = 50; sum += x } (sum, list) },
    }
}
