//! Slices, arrays and ranges.

use crate::digest::sequence;
use crate::edges::{lists, small_pairs};
use core::cmp::{max, min};
use core::mem::{self, swap};

table! {
    fn reading((list, (len, n)): ([i32; 6], (usize, usize))) for lists();
    with {
        let (slice, inside, x) = (&list[..len], n.min(len), n as i32 - 1);
    }
    cases {
        (slice.len(), slice.is_empty(), list.len()), list[n % 6], (slice.first(), slice.last()),
        slice.get(n), slice.get(n..), slice.get(..n), slice.get(2..n), slice.get(2..=n),
        slice.get(..=n), slice.get(..), (slice.get(usize::MAX), slice.get(0..=usize::MAX)),
        (&slice[inside..], &slice[..inside], &slice[inside / 2..inside]), &list[1..=n % 6],
        // SAFETY: the index and the range are within the six elements.
        unsafe { (list.get_unchecked(n % 6), list.get_unchecked(..len)) },
        slice.split_first(), slice.split_last(), slice.split_at(inside), slice.split_at_checked(n),
        slice.contains(&x), slice.starts_with(&[1, 2]), slice.ends_with(&list[inside..len]),
        (slice == &list[6 - len..], slice < &list[inside..], slice.cmp(&list[..inside])),
        (list == [0; 6], slice == [1, 2, 3], *slice != list), slice.is_sorted(),
        <[i32; 3]>::try_from(slice).ok(),
        { let pair: [i32; 2] = list[n % 5..][..2].try_into().unwrap(); pair },
        slice.binary_search(&x), slice.binary_search_by(|y| x.cmp(y)),
        slice.binary_search_by_key(&x, |y| y / 2), slice.partition_point(|&y| y < x),
        list.map(|y| y as f32 / 4.0), list.as_slice(), list.each_ref(),
        core::array::from_fn::<_, 4, _>(|i| list[i] * x),
        { let grid = [[1, 2, 3], [x, 5, 6]]; (grid[n % 2][len % 3], grid[n % 2]) },
    }
}

table! {
    fn writing((list, (len, n)): ([i32; 6], (usize, usize))) for lists();
    with {
        let inside = n.min(len);
    }
    cases {
        changed(list, len, |s| s.fill(7)),
        changed(list, len, |s| { let mut k = 0; s.fill_with(|| { k += 2; k }) }),
        changed(list, len, |s| s.reverse()),
        changed(list, 6, |s| s.swap(len % 6, n % 6)),
        changed(list, len, |s| s.rotate_left(inside)),
        changed(list, len, |s| s.rotate_right(inside)),
        changed(list, len, |s| s.copy_from_slice(&list[6 - len..])),
        changed(list, len, |s| s[inside..].clone_from_slice(&list[..len - inside])),
        changed(list, len, |s| if let Some(x) = s.get_mut(n) { *x = 50 }),
        changed(list, len, |s| if let Some(part) = s.get_mut(1..n) { part.fill(50) }),
        changed(list, len, |s| if let Some(x) = s.first_mut() { *x += 50 }),
        changed(list, len, |s| if let Some(x) = s.last_mut() { *x += 50 }),
        changed(list, len, |s| if let Some((x, rest)) = s.split_first_mut() { rest.fill(*x) }),
        changed(list, len, |s| if let Some((x, rest)) = s.split_last_mut() { rest.fill(*x) }),
        changed(list, len, |s| { let (a, b) = s.split_at_mut(inside); a.fill(1); b.reverse() }),
        // SAFETY: the index is within the six elements.
        changed(list, 6, |s| unsafe { *s.get_unchecked_mut(n % 6) = 50 }),
        changed(list, len, |s| s.copy_within(inside.., inside / 2)),
        changed(list, len, |s| s.copy_within(..len - inside, inside)),
        changed(list, 6, |s| s.copy_within(1..=3, n % 4)),
        changed(list, len, |s| s.sort()),
        changed(list, len, |s| s.sort_unstable()),
        changed(list, len, |s| s.sort_by(|a, b| (b / 3).cmp(&(a / 3)))),
        changed(list, len, |s| s.sort_by_key(|x| x & 1)),
        changed(list, len, |s| s.sort_unstable_by(|a, b| b.cmp(a))),
        {
            // Ties, at the greatest length for which `core`'s unstable sort keeps their order.
            let mut long: [_; 20] = core::array::from_fn(|i| (list[i * n % 6], i));
            long.sort_unstable_by_key(|pair| pair.0);
            long
        },
        { let mut floats = list.map(|x| 1.0 / x as f32); floats.sort_by(f32::total_cmp); floats },
        { let mut copy = list; copy.as_mut_slice()[1] = 9; *copy.each_mut()[2] = 8; copy },
        { let (mut a, mut b) = (list, [7; 6]); mem::swap(&mut a[n % 6], &mut b[0]); (a, b) },
        { let (mut a, mut b) = (min(len, n), max(len, 3)); swap(&mut a, &mut b); (a, b) },
        { let mut a = list; (mem::replace(&mut a[n % 6], 77), mem::take(&mut a[len % 6]), a) },
    }
}

#[isokern::gpu_hd]
fn changed(mut list: [i32; 6], len: usize, change: impl FnOnce(&mut [i32])) -> [i32; 6] {
    change(&mut list[..len]);
    list
}

table! {
    fn ranges((a, b): (i32, i32)) for small_pairs();
    cases {
        ((a..b).contains(&2), (a..=b).contains(&2), (a..).contains(&b)),
        ((..a).contains(&b), (..=a).contains(&b), (0.0..a as f32).contains(&(b as f32))),
        ((a..b).is_empty(), (a..=b).is_empty(), (a..b).len()),
        ((a..b).start, (a..b).end), (*(a..=b).start(), *(a..=b).end()), (a..b) == (2..3),
        { let range = a..b; (sequence(range.clone()), sequence(range.rev())) },
        { let mut range = a..b; range.start += 1; (range.next(), range.next_back(), range.start) },
        { let mut range = a..=b; (range.next(), range.is_empty(), range.contains(&b)) },
    }
}
