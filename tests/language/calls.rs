//! Which closures and overrides an iterator calls, how often and in which order.

use crate::digest::{Digest, mix, sequence};
use crate::spies::{Halting, Spy, see, seen};
use core::iter;
use isokern::prelude::*;

/// Which consumer runs, a length, and a count.
type Input = (usize, usize, usize);

fn inputs() -> Vec<Input> {
    (0..8 * 7 * 5).map(|i| (i % 8, i / 8 % 7, i / 56)).collect()
}

/// Consumes the items in each way that adaptors treat differently, and goes on after their end.
#[gpu_hd]
fn forwards<I: Iterator<Item: Digest>>(mut items: I, (how, _, n): Input) -> u64 {
    let mut digest = match how {
        0 => return items.fold(1, |digest, item| mix(digest, item.digest())),
        1 => return items.count() as u64,
        2 => return items.last().digest(),
        3 | 4 => items.nth(n * (how - 2)).digest(),
        5 => items.position(|item| item.digest() % 4 == n as u64).digest(),
        _ => 0,
    };
    for _ in 0..n + how {
        digest = mix(digest, (items.size_hint(), items.next()).digest());
    }
    digest
}

#[gpu_hd]
fn backwards<I: DoubleEndedIterator<Item: Digest>>(mut items: I, input: Input) -> u64 {
    let first = if input.1 % 2 == 1 { items.next() } else { None };
    mix(first.digest(), forwards(items.rev(), input))
}

/// Each case ends with its logs `a` and `b`.
macro_rules! logged {
    (fn $name:ident($len:ident, $n:ident, $a:ident, $b:ident); $($consume:ident($items:expr),)*) => {
        table! {
            fn $name(input: Input) for inputs();
            with {
                let (_, $len, $n) = input;
            }
            cases {$({
                let mut logs = [0u64; 2];
                #[allow(unused_variables)]
                let [$a, $b] = &mut logs;
                ($consume($items, input), logs)
            },)*}
        }
    };
}

logged! {
    fn zip_takes_the_items_that_core_takes(len, n, a, b);
    forwards(seen(0..len, a).zip(seen(0..n, b))),
    forwards(seen(0..=len, a).zip(seen(0..n, b))),
    forwards(seen(0..len, a).zip(seen(0..n, b).filter(|_| true))),
    forwards((0..n).zip(seen(0..len, a).skip(2))),
    forwards(seen([5, 6, 7, 8].into_iter(), a).skip(n).zip(0..len)),
    forwards(seen(0..len, a).zip(0..4).enumerate().zip(seen(0..n, b)).map(|(x, y)| (x.1, y))),
    forwards(seen(0..len, a).skip(2).take(n)),
    backwards(seen(0..len, a).zip(seen(0..n, b))),
    backwards(seen(0..len, a).skip(1).zip(0..5).zip(seen(0..n, b))),
    backwards(Spy(0..len, a).zip(seen(0..n, b))),
}

logged! {
    fn adaptors_call_the_closures_that_core_calls(len, n, a, b);
    forwards(seen(0..len, a).step_by(2).skip(n).step_by(2)),
    forwards(seen(0..len, a).chain(seen(1..n, b).skip(1)).enumerate()),
    forwards(seen(0..len, a).flat_map(|i| 0..i % 3).inspect(|&i| _ = see(b, i))),
    forwards(seen(0..len, a).flat_map(|i| [i, n]).zip(seen(0..5, b))),
    forwards(seen(Spy(0..len, a).skip(3), b).map(|i| i.checked_sub(n)).flatten()),
    forwards((0..len).cycle().skip(n).take(9).scan(0, |sum, i| { *sum += see(a, i); Some(*sum) })),
    forwards(iter::repeat(n).take(len).chain(iter::once(7)).chain(iter::successors(Some(n), |&i| see(a, i).checked_sub(1)))),
    backwards(seen(0..len, a).take(n + 1).skip(1)),
    backwards(seen(0..len, a).step_by(n + 1).filter_map(|i| see(b, i).checked_sub(1))),
}

logged! {
    fn adaptors_reach_the_overrides_that_core_reaches(len, n, a, b);
    forwards(Spy(0..len, a)),
    forwards(Spy(0..len, a).skip(n).enumerate()),
    forwards(Spy(0..len, a).step_by(2).take(n)),
    forwards(seen(Spy(0..len, a), b).filter(|i| i % 3 != 1).skip_while(|&i| i < n)),
    forwards(Spy(0..len, a).skip(1).chain(Spy(0..n, b)).fuse()),
    forwards({ let mut items = Spy(0..len, a).peekable(); items.next_if(|&i| i < n / 2); items }),
    forwards(Spy(0..len, a).flat_map(|i| 0..i % 3)),
    forwards(Spy(0..len, a).by_ref().skip(n)),
    backwards(Spy(0..len, a).take(n).enumerate()),
    backwards(Spy(0..len, a).skip(n).chain(Spy(0..len, b).step_by(2))),
}

logged! {
    fn adaptors_go_on_after_a_none_where_core_does(len, n, a, b);
    forwards(Halting(len, a).skip(n).step_by(2)),
    forwards(Halting(len, a).take(n + 2).chain(Halting(n, b))),
    forwards(Halting(len, a).fuse().zip(Halting(n, b).peekable())),
    forwards(Halting(len, a).flat_map(|i| 0..i % 3)),
    forwards(Halting(len, a).take_while(|&i| i < 9 + n).map_while(|i| (i != 5).then_some(i))),
    forwards(iter::from_fn(|| (see(a, 1) + *a % 5 > len as u64 / 2 + 1 && *a % 7 != 0).then_some(n)).take(9)),
}

/// Overrides the consumers that have no type parameters, and those that take a closure.
#[derive(DeviceType)]
struct Lazy(usize);

#[gpu_hd]
impl Iterator for Lazy {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }

    fn max(self) -> Option<usize> {
        Some(71)
    }

    fn min_by<F: FnMut(&usize, &usize) -> core::cmp::Ordering>(self, mut f: F) -> Option<usize> {
        Some(72 + f(&1, &self.0).is_lt() as usize)
    }

    fn for_each<F: FnMut(usize)>(self, mut f: F) {
        f(self.0 + 74);
    }

    fn any<F: FnMut(usize) -> bool>(&mut self, mut f: F) -> bool {
        !f(75)
    }

    fn find<P: FnMut(&usize) -> bool>(&mut self, mut holds: P) -> Option<usize> {
        let item = self.next()?;
        Some(item + 80 + holds(&item) as usize)
    }
}

#[gpu_hd]
impl ExactSizeIterator for Lazy {
    fn len(&self) -> usize {
        self.0 + 90
    }
}

#[derive(DeviceType)]
struct EveryOther<I>(I);

#[gpu_hd]
impl<I> EveryOther<I> {
    fn new(items: I) -> Self {
        Self(items)
    }
}

#[gpu_hd]
impl<I: Iterator> Iterator for EveryOther<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.0.nth(1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.0.size_hint();
        (least / 2, most.map(|most| most / 2))
    }
}

table! {
    fn consumers_call_what_core_calls((_, len, n): Input) for &inputs().into_iter().step_by(8).collect::<Vec<_>>()[..];
    cases {
        (Lazy(len).max(), Lazy(len).min(), Lazy(len).by_ref().max()),
        (Lazy(len).any(|i| i > n), Lazy(len).all(|i| i > n), Lazy(len).map(|i| i).len()),
        (Lazy(len).find(|&i| i > n), sequence(Lazy(len).filter(|&i| i > n)), Lazy(len).filter(|&i| i > n).count()),
        { let mut a = 0; Lazy(len).for_each(|i| _ = see(&mut a, i)); Lazy(n).for_each(|i| a ^= i as u64); a },
        { let mut a = 0; (Spy(0..len, &mut a).map(|i| i as f32).sum::<f32>(), Spy(0..n, &mut a).product::<usize>(), a) },
        { let mut a = 0; (Spy(0..len, &mut a).max(), Spy(0..len, &mut a).min_by_key(|i| i % 7), a) },
        { let mut a = 0; (Spy(0..len, &mut a).rposition(|i| i == n), Spy(0..len, &mut a).rfind(|&i| i < n), a) },
        { let (mut a, mut b) = (0, 0); (seen(0..len, &mut a).eq(seen(0..n, &mut b)), a, b) },
        { let (mut a, mut b) = (0, 0); (Spy(0..len, &mut a).eq(seen(0..n, &mut b)), a, b) },
        { let mut rest = 0..len; (rest.by_ref().eq(0..n), rest.start) },
        { let mut rest = len..n; (rest.nth(1), rest.start, rest.end) },
        { let mut rest = 0..len; (rest.by_ref().zip(0..n).count(), rest.start) },
        { let mut a = 0; (sequence(EveryOther(Spy(0..len, &mut a)).skip(1)), EveryOther::new(0..len).size_hint(), a) },
        ((0..u64::MAX).count(), (n as u64..u64::MAX).last(), (n as u64..=u64::MAX).max()),
        ((0..=u64::MAX).skip(usize::MAX).nth(n), (0..=u64::MAX).step_by(len + 1).nth(usize::MAX / 3 + n)),
        (0..=u64::MAX - n as u64).size_hint(),
        sequence(if len < n { Ok(len) } else { Err(n) }),
    }
}

table! {
    fn other_methods_call_their_closures_as_often((_, len, n): Input) for &inputs().into_iter().step_by(8).collect::<Vec<_>>()[..];
    with {
        let option = len.checked_sub(n);
        let result = option.ok_or(n);
        let log = &mut 0;
    }
    cases {
        (option.map(|x| see(log, x)), option.and_then(|x| see(log, x).checked_sub(1)), *log),
        (option.map_or(0, |x| see(log, x)), option.map_or_else(|| see(log, 9), |x| x), *log),
        (option.is_some_and(|x| see(log, x) > 1), option.is_none_or(|x| see(log, x) > 1), *log),
        (option.filter(|&x| see(log, x) > 1), option.or_else(|| see(log, Some(1))), *log),
        (option.unwrap_or_else(|| see(log, 2)), option.ok_or_else(|| see(log, 3)), *log),
        (*{ option }.get_or_insert_with(|| see(log, 4)), result.unwrap_or_else(|e| see(log, e)), *log),
        (result.map(|x| see(log, x)), result.map_err(|e| see(log, e)), *log),
        (result.map_or(0, |x| see(log, x)), result.map_or_else(|e| see(log, e), |x| x), *log),
        (result.is_ok_and(|x| see(log, x) > 1), result.is_err_and(|e| see(log, e) > 1), *log),
        (result.and_then(|x| Ok(see(log, x))), result.or_else(|e| Err(see(log, e))), *log),
        ((len < n).then(|| see(log, 5)), len.cmp(&n).then_with(|| see(log, 1).cmp(&n)), *log),
        ([len, n].map(|x| see(log, x)), core::array::from_fn::<_, 3, _>(|i| see(log, i)), *log),
        ({ let mut all = [0; 6]; all[..len].fill_with(|| see(log, n)); all }, *log),
        ([0, len, n, 9].is_sorted_by(|a, b| see(log, (*a, *b)).0 < *b), *log),
        ((0..len).reduce(|a, b| see(log, (a, b)).1), (0..len).find_map(|i| see(log, i).checked_sub(n)), *log),
        ((0..len).all(|i| see(log, i) < n), (0..len).any(|i| see(log, i) == n), *log),
        ((0..len).min_by(|a, b| see(log, (*a, *b)).0.cmp(&n)), (0..len).max_by(|a, b| see(log, (*a, *b)).1.cmp(&n)), *log),
        ((0..len).min_by_key(|&i| see(log, i) % 3), (0..len).max_by_key(|&i| see(log, i) % 3), *log),
    }
}
