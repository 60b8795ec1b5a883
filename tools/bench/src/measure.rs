use anyhow::Result;
use std::thread;
use std::time::{Duration, Instant};

/// Idle OpenMP threads spin for some milliseconds, and would take cores from the other side.
const PAUSE: Duration = Duration::from_millis(20);

/// How hard to measure.
#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: usize,
    /// Each side's turn in a round lasts at least this long.
    pub turn: Duration,
}

/// The median and quartiles of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarters| values[values.len() * quarters / 4]);
        Self { low, median, high }
    }
}

pub struct Timing {
    pub our_seconds: f64,
    pub peer_seconds: f64,
    /// The peer's time over ours, round by round.
    pub ratio: Spread,
}

impl Timing {
    /// From our seconds and the peer's in each round.
    pub fn of_rounds(rounds: &[[f64; 2]]) -> Self {
        Self {
            our_seconds: Spread::of(rounds.iter().map(|[ours, _]| *ours)).median,
            peer_seconds: Spread::of(rounds.iter().map(|[_, peer]| *peer)).median,
            ratio: Spread::of(rounds.iter().map(|[ours, peer]| peer / ours)),
        }
    }

    /// As if the peer had taken `factor` times as long.
    pub fn with_peer_scaled(self, factor: f64) -> Self {
        let Spread { low, median, high } = self.ratio;
        let ratio = Spread { low: low * factor, median: median * factor, high: high * factor };
        Self { peer_seconds: self.peer_seconds * factor, ratio, ..self }
    }
}

type Side<'a> = &'a mut dyn FnMut() -> Result<()>;

/// The time of one call.
pub fn seconds(run: Side<'_>) -> Result<f64> {
    let started = Instant::now();
    run()?;
    Ok(started.elapsed().as_secs_f64())
}

impl Effort {
    /// The sides take turns, and swap places each round, so that a drift affects both alike.
    pub fn compare<'a>(self, ours: Side<'a>, peer: Side<'a>) -> Result<Timing> {
        let sides = [ours, peer];
        let mut rounds = vec![[0.0; 2]; self.rounds];
        for (round, times) in rounds.iter_mut().enumerate() {
            for side in [round % 2, 1 - round % 2] {
                times[side] = self.take_turn(sides[side])?;
            }
        }
        Ok(Timing::of_rounds(&rounds))
    }

    /// The mean time of a call, after one that wakes the threads and fills the caches.
    fn take_turn(self, run: Side<'_>) -> Result<f64> {
        thread::sleep(PAUSE);
        run()?;
        let (started, mut calls) = (Instant::now(), 0);
        loop {
            run()?;
            calls += 1;
            let elapsed = started.elapsed();
            if elapsed >= self.turn {
                return Ok(elapsed.as_secs_f64() / f64::from(calls));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Spread;

    #[test]
    fn an_outlier_does_not_move_the_quartiles() {
        let spread = Spread::of([3.0, 100.0, 1.0, 4.0, 2.0].into_iter());
        assert_eq!(spread, Spread { low: 2.0, median: 3.0, high: 4.0 });
    }
}
