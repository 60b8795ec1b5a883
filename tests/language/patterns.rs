use crate::edges::{lists, small_pairs};
use isokern::prelude::*;

const LIMIT: i32 = 5;
const ORIGIN: (i32, i32) = (0, 0);

#[derive(Clone, Copy, DeviceType)]
enum Shape {
    Point,
    Circle(i32),
    Box { width: i32, height: i32 },
}

#[gpu_hd]
fn shape(a: i32, b: i32) -> Shape {
    match a.rem_euclid(3) {
        0 => Shape::Point,
        1 => Shape::Circle(b),
        _ => Shape::Box { width: a, height: b },
    }
}

#[gpu_hd]
fn difference((a, b): (i32, i32), &[c, _]: &[i32; 2], _: bool) -> i32 {
    a - b * c
}

table! {
    fn values((a, b): (i32, i32)) for small_pairs();
    cases {
        match a { i32::MIN..-1 => 0, -1 => 1, 0 | 2 | 4 => 2, LIMIT => 3, n @ 6..=7 => n, 8.. => 4, _ => 5 },
        match a as u8 { ..=1 => 0, 2..128 => 1, 128..=u8::MAX => 2 },
        match a as f32 / 2.0 { 0.0 => 0, -1.5 => 1, 0.5..2.0 => 2, _ => 3 },
        match (a, b) { ORIGIN => 0, (0, y) | (y, 0) => y, (x, y) if x == y => 100, (x @ (1 | 2), _) => x, _ => -1 },
        match (a > 2, b > 2) { (true, true) => 0, (true, false) => 1, (false, _) => 2 },
        {
            // The guard runs again for the second alternative.
            let mut tries = 0;
            (match (a, b) { (x, _) | (_, x) if { tries += 1; x > 4 } => x, _ => -1 }, tries)
        },
        match shape(a, b) {
            Shape::Point => 0,
            Shape::Circle(0) => 1,
            Shape::Circle(radius) | Shape::Box { width: radius, height: 1 } => radius * 3,
            Shape::Box { width, height } if width > height => width - height,
            Shape::Box { height, .. } => height,
        },
        { use Shape::*; match &shape(a, b) { Point => 0, Circle(r) => *r, Box { width, .. } => width + 1 } },
        {
            let mut changed = shape(a, b);
            if let Shape::Circle(r) | Shape::Box { height: r, .. } = &mut changed { *r += 10 }
            matches!(changed, Shape::Circle(11..) | Shape::Box { height: 12, .. })
        },
        matches!(a.checked_div(b), Some(q) if q > 1),
        match (a.checked_div(b), Some(b > 2)) { (Some(1), _) => 1, (None, Some(false)) => 2, (whole @ Some(_), _) => whole.unwrap(), _ => 3 },
        { let mut pair = (a, b); let (ref mut x, ref y) = pair; *x += *y; pair },
        { let pair = (a, b); let (mut x, _) = pair; x += 1; (x, pair) },
        { let &(x, &y) = &(a, &b); x - y },
        { let (first, .., last) = (a, 1.5, true, b); first - last },
        { let ((x, _), [y, z]) = ((a, 0), [b, 3]); x * y + z },
        { let (Ok(x) | Err(x)) = if a < b { Ok(a) } else { Err(b) }; x },
        { let mut pair = (a, b); match pair { (x, y) => { pair.0 = 50; (x, y, pair) } } },
        difference((a, b), &[b, 0], true),
    }
}

table! {
    fn slices((list, (len, _)): ([i32; 6], (usize, usize))) for lists();
    with {
        let slice = &list[..len];
    }
    cases {
        match slice { [] => 0, [x] => *x, [x, y] => x - y, [x, .., 2] => x + 50, [.., x, _] => *x },
        match *slice { [1, ref rest @ ..] => rest, [ref front @ .., _, _] => front, _ => slice },
        { let [first, middle @ .., last] = list; (first, middle, last) },
        { let [_, middle @ .., _, _] = &list; &middle[..] },
        { let mut copy = list; if let [first, .., last] = &mut copy[..len] { core::mem::swap(first, last) } copy },
        { let (mut rest, mut sum) = (slice, 0); while let [x, y, more @ ..] = rest { sum += x * y; rest = more } sum },
        matches!(&[b'a' + len as u8, b'k'], b"ck"),
    }
}
