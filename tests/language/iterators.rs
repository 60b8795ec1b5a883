use crate::digest::sequence;
use crate::edges::{lists, pairs};
use core::iter;
use isokern::prelude::*;

table! {
    fn ranges((a, b): (u8, u8)) for pairs(&[0, 1, 2, 7, 128, 254, 255], &[0, 1, 3, 8, 254, 255]);
    with {
        let (c, d, step) = (a as i8, b as i8, b as usize % 5 + 1);
    }
    cases {
        sequence(a..b), sequence(a..=b), sequence(c..d), sequence(c..=d), sequence(c..=i8::MAX),
        sequence((a..b).rev()), sequence((a..=b).rev()), sequence((i8::MIN..=d).rev()),
        sequence((a..b).step_by(step)), sequence((a..=b).step_by(step)),
        sequence((c..d).step_by(200)), sequence((a..=b).step_by(256)),
        sequence((c..=d).step_by(usize::MAX)), sequence((a..b).rev().step_by(step)),
        sequence((a..b).step_by(step).rev()), sequence((c..=d).step_by(step).rev()),
        sequence((a as u32..).take(3)), sequence((a as u32..).step_by(step).take(3)),
        sequence(u64::MAX - a as u64..=u64::MAX), ((c..d).len(), (a..=b).len(), (a..=b).count()),
    }
}

table! {
    fn adaptors((list, (len, n)): ([i32; 6], (usize, usize))) for lists();
    with {
        let (slice, size) = (&list[..len], n + 1);
    }
    cases {
        sequence(list), sequence(&list), sequence(slice), sequence(list.into_iter().rev()),
        sequence(slice.iter().rev()), sequence(slice.iter().enumerate()),
        sequence(slice.iter().enumerate().rev()), sequence(slice.iter().rev().enumerate()),
        sequence(slice.iter().zip(0..n)), sequence(slice.iter().zip(0..n).rev()),
        sequence(slice.iter().zip(&list[1..]).zip(3_u8..)), sequence(core::iter::zip(list, slice)),
        sequence(slice.iter().chain(&list)), sequence((0..len).chain(n..9).rev()),
        sequence(slice.iter().copied()), sequence(slice.iter().cloned().rev()),
        sequence(slice.iter().map(|x| x * 2)), sequence(slice.iter().map(|&x| x as f32).rev()),
        sequence(slice.iter().filter(|&&x| x > 1)), sequence(slice.iter().filter(|x| **x != 2).rev()),
        sequence(slice.iter().filter_map(|&x| 12_i32.checked_div(x))),
        sequence(slice.iter().take_while(|&&x| x > 1)),
        sequence(slice.iter().take(n)), sequence(slice.iter().take(n).rev()),
        sequence(slice.iter().skip(n)), sequence(slice.iter().skip(n).rev()),
        sequence(slice.iter().step_by(size)), sequence(slice.iter().step_by(size).rev()),
        sequence(slice.iter().filter(|&&x| x != 0).skip(1).step_by(2).enumerate()),
        list.into_iter().zip([3, 3, 5, 0, 0, 2]).filter(|&(x, least)| x >= least).fold(0, |sum, (x, _)| sum * 3 + x),
        sequence(slice.chunks(size)), sequence(slice.chunks(size).rev()),
        sequence(slice.chunks_exact(size)), sequence(slice.chunks_exact(size).rev()),
        sequence(slice.windows(size)), sequence(slice.windows(size).rev()),
        (slice.iter().skip(n).len(), slice.chunks(size).len(), slice.iter().step_by(size).len()),
        { let mut a = list; for x in &mut a { *x += 1 } a },
        { let mut a = list; for (i, x) in a[..len].iter_mut().enumerate() { *x *= i as i32 } a },
        { let mut a = list; for (x, y) in a.iter_mut().rev().zip(slice) { *x -= y } a },
        { let mut a = list; for chunk in a.chunks_mut(size) { chunk.reverse() } a },
        { let mut a = list; for chunk in a.chunks_exact_mut(size) { chunk[0] = 0 } a },
        { let mut calls = 0; let taken = slice.iter().map(|x| { calls += 1; x }).take(n).last(); (taken, calls) },
    }
}

table! {
    fn consumers((list, (len, n)): ([i32; 6], (usize, usize))) for lists();
    with {
        let (slice, x) = (&list[..len], n as i32 - 1);
    }
    cases {
        (slice.iter().sum::<i32>(), slice.iter().copied().product::<i32>()),
        { let total: f64 = slice.iter().map(|&y| y as f64 / 7.0).sum(); total },
        slice.iter().fold(0, |folded, y| folded * 3 + y), slice.iter().rfold(0, |folded, y| folded * 3 + y),
        slice.iter().copied().reduce(|a, b| a * 2 - b), slice.iter().filter(|&&y| y > x).count(),
        (slice.iter().any(|&y| y == x), slice.iter().all(|&y| y > x)),
        (slice.iter().position(|&y| y == x), slice.iter().rposition(|&y| y == x)),
        (slice.iter().find(|&&y| y > x), slice.iter().rfind(|&&y| y > x)),
        slice.iter().find_map(|&y| (y > x).then_some(y * 2)),
        (slice.iter().last(), slice.iter().nth(n), slice.iter().nth_back(n)),
        (slice.iter().min(), slice.iter().max()),
        slice.iter().enumerate().min_by_key(|(_, y)| **y), slice.iter().enumerate().max_by_key(|&(_, &y)| y),
        slice.iter().enumerate().min_by(|a, b| a.1.cmp(b.1)),
        slice.iter().enumerate().max_by(|a, b| a.1.cmp(b.1)),
        { let mut total = 0; slice.iter().for_each(|y| total = total * 2 + y); total },
        { let mut rest = slice.iter(); (rest.next(), rest.next_back(), rest.len()) },
        { let mut rest = slice.iter(); (rest.any(|&y| y == x), sequence(rest)) },
        { let mut rest = slice.iter(); (sequence(rest.by_ref().take(n)), sequence(rest.clone()), rest.next()) },
        { let mut rest = 0..len; let mut k = 0; while let Some(i) = rest.next() { k += i * rest.next().unwrap_or(9) } k },
        sequence(Collatz(n as u32)), Collatz(n as u32).map(|y| y % 3).skip(1).sum::<u32>(),
        sequence(above(slice, x)), sequence(Countdown { from: n }), sequence(squares()),
    }
}

table! {
    fn forward_adaptors((list, (len, n)): ([i32; 6], (usize, usize))) for lists();
    with {
        let (slice, x) = (&list[..len], n as i32 - 1);
        let options = list.map(|y| (y > x).then_some(y));
    }
    cases {
        sequence(slice.iter().skip_while(|&&y| y > x)), sequence(slice.iter().map_while(|&y| x.checked_div(y))),
        sequence(slice.iter().scan(0, |sum, y| { *sum += y; (*sum < 9).then_some(*sum) })),
        { let mut seen = 0; (sequence(slice.iter().inspect(|y| seen += **y).take(n)), seen) },
        sequence([list, [x; 6]].iter().flatten()), sequence(slice.chunks(n + 1).rev().flatten()),
        sequence(options.into_iter().flatten()), options.iter().flatten().sum::<i32>(), sequence(options[1].iter()),
        sequence((0..len).flat_map(|i| (i..n).map(move |j| (i, j)))), sequence(slice.iter().flat_map(|&y| [y, x])),
        { let mut items = options[0].into_iter(); (sequence(&mut items), items.next()) },
        sequence(slice.iter().cycle().take(n + 3)), sequence(slice.iter().zip((0..2).cycle())),
        { let mut once = slice.iter().map_while(|&y| (y != 2).then_some(y)).fuse(); (once.next(), once.next(), once.next()) },
        {
            let (mut items, mut rises) = (slice.iter().peekable(), 0);
            while let Some(y) = items.next() { rises += items.peek().is_some_and(|next| *next > y) as u32 }
            rises
        },
        { let mut items = (0..len).peekable(); while items.next_if(|&i| i < n).is_some() {} sequence(items) },
        sequence(iter::once(x).chain(list).rev()), sequence(iter::repeat(x).take(n)),
        sequence(iter::successors(Some(n), |&i| (i > 0).then(|| i / 2))),
        { let mut left = n; sequence(iter::from_fn(|| { left = left.checked_sub(2)?; Some(left) })) },
        slice.chunks_exact(n + 1).remainder(), slice.iter().eq(slice.iter().rev()), (1..x).eq(list),
    }
}

#[derive(DeviceType)]
struct Collatz(u32);

#[gpu_hd]
impl Iterator for Collatz {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        (self.0 > 1).then(|| {
            self.0 = if self.0 % 2 == 0 { self.0 / 2 } else { 3 * self.0 + 1 };
            self.0
        })
    }
}

#[derive(DeviceType)]
struct Countdown {
    from: usize,
}

#[gpu_hd]
impl IntoIterator for Countdown {
    type Item = usize;
    type IntoIter = core::iter::Rev<core::ops::Range<usize>>;

    fn into_iter(self) -> Self::IntoIter {
        (0..self.from).rev()
    }
}

#[gpu_hd]
fn above(slice: &[i32], limit: i32) -> impl Iterator<Item = i32> {
    slice.iter().copied().filter(move |&y| y > limit)
}

/// Only the result's bound tells what type the literals have.
#[gpu_hd]
fn squares() -> impl Iterator<Item = u64> {
    (70_000..70_003).map(|x| x * x)
}
