use super::TRIGGERED_LAST_TIME_BIN;
use crate::arrays::Arrays;
use crate::random::Random;
use isokern_hep::tpc::clusters::{GROUPS, TIME_STEPS};
use isokern_hep::tpc::geometry::{ROWS, Row};

/// 32 orbits.
const FRAME_TIME_BINS: u32 = 14_256;
/// The time that the clusters of one collision are spread over.
const DRIFT_TIME_BINS: u32 = 490;
/// Lead ions collide at 50 kHz, which is once in so many time bins.
const COLLISION_SPACING: u32 = 100;

/// A time frame of piled-up collisions, ordered by time within each row.
pub(super) fn continuous(clusters: usize, random: &mut Random) -> Arrays {
    let collisions = (FRAME_TIME_BINS / COLLISION_SPACING) as usize;
    let last_start = (FRAME_TIME_BINS - DRIFT_TIME_BINS) * TIME_STEPS;
    let starts = random.fill(collisions, |random| random.u32(0..=last_start));
    let (offsets, mut time_flags) = table(clusters, &starts, random);
    for group in offsets.windows(2) {
        time_flags[group[0] as usize..group[1] as usize].sort_by_key(|packed| packed << 8);
    }
    Arrays::new()
        .with("continuous", 1u8)
        .with("max_time_bin", FRAME_TIME_BINS)
        .with("time_bins_per_bin", 16u16)
        .with("average_bins", 0u16)
        .with("cluster_offsets", offsets)
        .with("cluster_time_flags", time_flags)
}

/// One collision, unordered, in narrower slices that are averaged.
pub(super) fn triggered(clusters: usize, random: &mut Random) -> Arrays {
    let start = (TRIGGERED_LAST_TIME_BIN - DRIFT_TIME_BINS) / 2 * TIME_STEPS;
    let (offsets, time_flags) = table(clusters, &[start], random);
    Arrays::new()
        .with("continuous", 0u8)
        .with("max_time_bin", 0u32)
        .with("time_bins_per_bin", 10u16)
        .with("average_bins", 3u16)
        .with("cluster_offsets", offsets)
        .with("cluster_time_flags", time_flags)
}

fn table(clusters: usize, collision_starts: &[u32], random: &mut Random) -> (Vec<u32>, Vec<u32>) {
    // Fewer tracks reach the outer rows.
    let mut reached = vec![0.0];
    for group in 0..GROUPS {
        let weight = random.uniform(0.9, 1.1) / Row::at((group % ROWS) as u8).x;
        reached.push(reached[group] + f64::from(weight));
    }
    let offset = |weight: &f64| (weight / reached[GROUPS] * clusters as f64) as u32;
    let time_flags = random.fill(clusters, |random| {
        // The lesser of two draws makes the first collisions the central ones.
        let collision = random.usize(..collision_starts.len());
        let collision = collision.min(random.usize(..collision_starts.len()));
        let flags = if random.chance(0.1) { random.u32(1..16) } else { 0 };
        (collision_starts[collision] + random.u32(..DRIFT_TIME_BINS * TIME_STEPS)) | flags << 24
    });
    (reached.iter().map(offset).collect(), time_flags)
}
