//! Each draw against its distribution function, by Kolmogorov and Smirnov's test.

use isokern::math;
use isokern::random::Generator;

const DRAWS: usize = 100_000;

/// Chance alone exceeds it in one of a thousand samples.
const GREATEST_DISTANCE: f64 = 1.95;

fn sample(mut draw: impl FnMut(&mut Generator) -> f64) -> Vec<f64> {
    let mut random = Generator::new(1, 2);
    let mut sample = Vec::from_iter((0..DRAWS).map(|_| draw(&mut random)));
    sample.sort_by(f64::total_cmp);
    sample
}

/// `up_to(x)` is the probability of `x` or less.
fn distance(sample: &[f64], up_to: impl Fn(f64) -> f64) -> f64 {
    let (mut seen, mut distance) = (0, 0.0f64);
    for equal in sample.chunk_by(|a, b| a == b) {
        seen += equal.len();
        distance = distance.max((seen as f64 / DRAWS as f64 - up_to(equal[0])).abs());
    }
    distance * (DRAWS as f64).sqrt()
}

#[track_caller]
fn assert_follows(draw: impl FnMut(&mut Generator) -> f64, up_to: impl Fn(f64) -> f64) {
    let distance = distance(&sample(draw), up_to);
    assert!(distance < GREATEST_DISTANCE, "{distance}");
}

/// `ratio(k)` is the probability of `k` over that of `k - 1`.
fn discrete(mean: f64, most: f64, ratio: impl Fn(f64) -> f64) -> impl Fn(f64) -> f64 {
    let reach = 10.0 * mean.min(most - mean).sqrt() + 20.0;
    let [first, last] = [(mean - reach).max(0.0), (mean + reach).min(most)].map(|it| it as u64);
    let (mut totals, mut weight) = (vec![1.0], 1.0);
    for count in first + 1..=last {
        weight *= ratio(count as f64);
        totals.push(totals[totals.len() - 1] + weight);
    }
    move |count| totals[count as usize - first as usize] / totals[totals.len() - 1]
}

#[test]
fn the_test_sees_a_small_shift() {
    let sample = sample(|it| it.normal(0.03, 1.0));
    assert!(distance(&sample, |x| 0.5 + 0.5 * math::erf(x / 2f64.sqrt())) > GREATEST_DISTANCE);
}

#[test]
fn uniform_draws() {
    assert_follows(|it| it.uniform::<f32>().into(), |x| x);
    assert_follows(|it| it.uniform(), |x| x);
    assert_follows(|it| it.split().split().uniform(), |x| x);
    assert_follows(|it| it.below(7).into(), |x| (x + 1.0) / 7.0);
    // Without the rejection, multiples of 3 would be twice as likely as the others.
    assert_follows(|it| (it.below(3 << 30) % 3).into(), |x| (x + 1.0) / 3.0);
    assert_follows(|it| (it.below_u64(3 << 62) % 3) as f64, |x| (x + 1.0) / 3.0);
}

#[test]
fn normal_and_exponential_draws() {
    assert_follows(|it| it.normal(3.0, 0.5), |x| 0.5 + 0.5 * math::erf((x - 3.0) * 2f64.sqrt()));
    assert_follows(|it| it.exponential(4.0f32).into(), |x| 1.0 - (-x / 4.0).exp());
}

#[test]
fn gamma_draws() {
    let root_of_pi = std::f64::consts::PI.sqrt();
    // Each shape, with Γ(shape + 1).
    for (shape, whole) in
        [(0.5, root_of_pi / 2.0), (1.0, 1.0), (1.5, 0.75 * root_of_pi), (7.0, 5040.0)]
    {
        let up_to = |x: f64| {
            let terms = (1..100).scan(1.0, |term, n| {
                *term *= x / (shape + f64::from(n));
                Some(*term)
            });
            x.powf(shape) * (-x).exp() * (1.0 + terms.sum::<f64>()) / whole
        };
        assert_follows(|it| it.gamma(shape, 2.0), |x| up_to(x / 2.0));
    }
}

#[test]
fn poisson_draws() {
    for mean in [0.01, 1.0, 9.99, 10.0, 33.3, 1e4, 4e9] {
        assert_follows(|it| it.poisson(mean).into(), discrete(mean, f64::MAX, |k| mean / k));
    }
}

#[test]
fn binomial_draws() {
    for (trials, p) in
        [(1, 0.5), (19, 0.5), (20, 0.5), (100, 0.93), (500, 0.8), (u32::MAX, 1e-9), (u32::MAX, 0.4)]
    {
        let all = f64::from(trials);
        let up_to = discrete(all * p, all, |k| (all + 1.0 - k) / k * p / (1.0 - p));
        assert_follows(|it| it.binomial(trials, p).into(), up_to);
    }
}
