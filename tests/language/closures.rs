use crate::edges::small_pairs;
use isokern::prelude::*;

#[gpu_hd]
fn twice<T>(mut step: impl FnMut(T) -> T, start: T) -> T {
    let once = step(start);
    step(once)
}

#[gpu_hd]
fn by_reference<F>(f: &F, x: i32) -> i32
where
    F: Fn(i32) -> i32,
{
    f(x) + twice(f, x)
}

#[gpu_hd]
fn adder(amount: i32) -> impl Fn(i32) -> i32 + Copy {
    move |x| x + amount
}

#[gpu_hd]
fn compose<A, B, C>(f: impl Fn(A) -> B, g: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |x| g(f(x))
}

#[gpu_hd]
fn triple(x: i32) -> i32 {
    3 * x
}

#[gpu_hd]
fn same<T>(x: T) -> T {
    x
}

#[derive(DeviceType)]
struct Wrapper(i32);

table! {
    fn closures((a, b): (i32, i32)) for small_pairs();
    cases {
        (|| a)(), (|x, y| x - y)(a, b), (|(x, y): (i32, i32), &z: &i32| -> i64 { (x * y + z) as i64 })((a, b), &2),
        twice(|x| x * a + b, 1), twice(|x: f32| x / 3.0, a as f32), twice(|(x, y)| (y, x + y), (a, b)),
        { let mut calls = 0; (twice(|x| { calls += 1; x + calls }, a), calls) },
        { let mut total = a; let mut add = |x| total += x; add(b); add(2); total },
        { let mut count = a; let mut tick = move || { count += 1; count }; (tick(), tick(), count) },
        { let mut count = a; let mut tick = move || { count += 1; count }; tick(); let mut copy = tick; (tick(), copy()) },
        { let mut x = a; let before = move || x; x += b; (before(), x) },
        { let mut pair = (a, b); let mut first = || pair.0 += 1; pair.1 += 5; first(); pair },
        { let mut x = a; let r = &mut x; let mut bump = move || *r += b; bump(); bump(); x },
        { let mut total = 0; let mut add = |x| { total += x; total }; twice(&mut add, a) + add(b) },
        { let scale = |x| x * a; by_reference(&scale, b) + scale(1) },
        { let outer = |x: i32| { let inner = |y| x * y + a; inner(b) + inner(1) }; outer(2) },
        { let curried = |x: i32| move |y: i32| x * 10 + y; curried(a)(b) },
        { let clip = |x: i32| { if x < 0 { return 0 } x.min(b) }; clip(a) + 100 },
        { let (one, other) = (|x: i32| x + 1, |x: i32| x + 2); (twice(one, a), twice(other, a)) },
        { let add = adder(a); (add(b), twice(add, 0), [adder(1), adder(b)][a as usize % 2](0)) },
        compose(adder(a), |x| x as f32 / 2.0)(b), compose(triple, same)(a),
        (twice(triple, a), twice(same, a), twice(i32::abs, a)),
        { let named = triple; named(a) },
        [a, b].map(f64::from),
        [a, b].map(Wrapper)[1].0,
        { let owned = Wrapper(a); let consume = move || owned; consume().0 },
    }
}

#[gpu_hd]
fn count_through_two_closures(x: u32) -> [u32; 2] {
    let mut all = [0; 2];
    let counts = &mut all[..];
    let last = counts.len() - 1;
    let mut add = |bin: usize| *counts.get_mut(bin.min(last)).unwrap() += x;
    (0..4).for_each(|bin| add(bin));
    all
}

#[test]
fn a_closure_that_is_not_copy_is_called_from_another() {
    assert_maps!(count_through_two_closures, [2u32], [[2, 6]]);
}
