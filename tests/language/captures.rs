//! What a closure holds, and when it takes that.

use isokern::prelude::*;

#[derive(DeviceType)]
struct Owned(u32);

#[derive(DeviceType)]
struct Event<'a> {
    hits: &'a [u32],
    owned: Owned,
    count: u32,
}

#[gpu_hd]
fn consume(owned: Owned) -> u32 {
    owned.0
}

#[gpu_hd]
fn through_two<'a>(event: &Event<'a>) -> impl Fn(usize) -> u32 + use<'a> {
    let hits = &event.hits;
    |i| hits[i] + hits.len() as u32
}

/// `T` is moved, even where it stands for a type that is `Copy`.
#[gpu_hd]
fn replaced<T>(mut value: T, other: T, bump: impl Fn(&mut T)) -> (T, T) {
    let give = || {
        bump(&mut value);
        value
    };
    value = other;
    (give(), value)
}

#[gpu_hd]
fn updated<T: Copy>(mut value: T, bump: impl Fn(T) -> T) -> T {
    (0..2).for_each(|_| value = bump(value));
    value
}

#[gpu_hd]
fn later(f: impl FnOnce() -> u32) -> impl FnOnce() -> u32 {
    || f() + 1
}

#[gpu_hd]
#[allow(unused_mut)]
fn twice(mut f: impl FnOnce() -> u32 + Copy) -> u32 {
    let again = || f();
    again() * 100 + again() * 10 + f()
}

#[gpu_hd]
fn by_reference<F: FnOnce() -> u32 + Copy>(f: &F) -> u32 {
    (*f)() * 100 + f()
}

table! {
    fn captures(x: u32) for [0, 1, 7];
    with { let all = [x, x + 1, x + 2]; }
    cases {
        { let mut rest = &all[..]; let f = || rest.len(); rest = &rest[1..]; (f(), rest.len()) },
        { let (mut a, mut b) = (x, 5); let mut r = &mut a; let mut f = || *r += 1; r = &mut b; *r += 2; f(); (a, b) },
        {
            let mut e = Event { hits: &all, owned: Owned(x), count: 0 };
            let f = || { e.count += e.hits[1]; consume(e.owned) };
            (e.hits, e.owned) = (&all[1..], Owned(9));
            [f(), e.count, e.owned.0, e.hits[0]]
        },
        {
            let mut e = Event { hits: &all, owned: Owned(x), count: 0 };
            let f = through_two(&e);
            e.hits = &all[2..];
            (f(1), e.hits[0])
        },
        { let mut o = Owned(x); let f = || { let g = || consume(o); g() }; o = Owned(9); (f(), o.0) },
        { let mut rest = &all[..]; let f = || (0..2).map(|i| rest[i]).sum::<u32>(); rest = &all[2..]; (f(), rest[0]) },
        { let mut p = (Owned(x), 3); let f = || { let (o, _) = p; consume(o) }; p = (Owned(9), 4); (f(), p.1) },
        { let mut o = Some(Owned(x)); let f = || match o { Some(it) => consume(it), None => 8 }; o = None; (f(), o.is_some()) },
        { let mut range = 0..x; let f = || range.sum::<u32>(); range = 0..2; (f(), range.end) },
        { let mut p = (x, 1); let mut f = move || { p.0 += 1; p.0 }; p.1 += 1; (f(), f(), p) },
        { let mut n = x; let f = || { let mut g = move || { n += 1; n }; g() + g() }; (f(), f()) },
        { let mut n = x; let mut count = move || { n += 1; n }; let mut f = || count(); (f(), f(), count()) },
        { let (a, b) = (x, 50); let mut w = (&a, 0); let f = || { let (&z, _) = w; z }; w = (&b, 1); (f(), *w.0) },
        { let (a, b) = ((x, 1), (50, 2)); let mut w = (&a, 0); let f = || { let ((z, _), _) = w; *z + w.1 }; w.0 = &b; (f(), w.0.0) },
        { let mut p = (Owned(x), 3); let f = || { p.1 += 1; let (o, _) = p; consume(o) }; (f(), p.1) },
        { let mut o = Some(x); let mut f = || { if let Some(n) = o { o = Some(n + 1) } }; f(); f(); o },
        { let mut p = (x, 3); let mut f = || { let (ref mut n, step) = p; *n += step }; f(); f(); p },
        { let mut n = x; by_reference(&move || { n += 1; n }) },
        replaced(x, 50, |it| *it += 1),
        updated(x, |it| it * 2 + 1),
        { let fs: [_; 2] = core::array::from_fn(|i| later(move || x + i as u32)); let [a, b] = fs; (a(), b()) },
        { let fs: [_; 2] = core::array::from_fn(|i| { let rest = &all[i..]; move || rest[0] }); (fs[0](), fs[1]()) },
        { let mut n = x; twice(move || { n += 1; n }) },
    }
}
