use super::copied::{COVARIANCES, Covariance, HIT_COUNTS, MEANS, SCALARS};
use crate::arrays::Arrays;
use crate::random::Random;
use crate::trajectory::{DRIFT_LENGTH, Trajectory};
use isokern_hep::tpc::clusters::{GROUPS, TIME_STEPS, group};
use isokern_hep::tpc::geometry::{ROCS, SECTORS, is_side_c};
use isokern_hep::tpc::tracks::{Means, Parameters, TrackFlags};

const DRIFT_VELOCITY: f32 = 0.5164;
const LAST_COLLISION: f32 = 13_700.0;
const NOISE: u64 = u64::MAX - 1;
const REJECTED_HIT: u8 = 0x80;

/// A time frame with dE/dx and Monte Carlo labels.
pub(super) fn continuous(tracks: usize, random: &mut Random) -> Arrays {
    let trajectories = random.fill(tracks, Trajectory::draw);
    let times = random.fill(tracks, |random| random.uniform(0.0, LAST_COLLISION));
    let (mut arrays, owners) = fitted(&trajectories, &times, random);
    for (name, factor) in MEANS.as_flattened().iter().zip([52.0, 51.5, 50.0, 49.5]) {
        let means = |track: &Trajectory| -> Means {
            std::array::from_fn(|_| factor * track.ionisation * random.normal(1.0, 0.07))
        };
        arrays.insert(name, trajectories.iter().map(means).collect::<Vec<_>>());
    }
    for name in HIT_COUNTS.as_flattened() {
        arrays.insert(name, random.fill(tracks, |random| [0; ROCS].map(|_| random.u8(..35))));
    }
    let (offsets, labels) = labels(&owners, random);
    arrays
        .with("continuous", 1u8)
        .with("drift_t0", 0f32)
        .with("drift_velocity", DRIFT_VELOCITY)
        .with("dedx_enabled", 1u8)
        .with("mc_enabled", 1u8)
        .with("label_offsets", offsets)
        .with("label", labels)
}

/// One collision, without dE/dx or labels.
pub(super) fn triggered(tracks: usize, random: &mut Random) -> Arrays {
    let trajectories = random.fill(tracks, Trajectory::draw);
    fitted(&trajectories, &vec![0.0; tracks], random).0.with("continuous", 0u8)
}

struct Hit {
    track: u32,
    sector: u8,
    row: u8,
    packed_time: u32,
}

/// The tracks, hits and clusters, and the track that made each cluster.
fn fitted(tracks: &[Trajectory], times: &[f32], random: &mut Random) -> (Arrays, Vec<u32>) {
    let (mut offsets, mut hits) = (vec![0u32], Vec::new());
    let (mut flags, mut preceding) = (Vec::new(), Vec::new());
    for (index, (track, time)) in tracks.iter().zip(times).enumerate() {
        let crossing_row = random.chance(0.02).then(|| random.u8(20..100));
        hits.extend(track.rows().map(|row| {
            let has_crossed = crossing_row.is_some_and(|crossing| row < crossing);
            let sector = (track.sector + u8::from(has_crossed) * SECTORS as u8 / 2) % SECTORS as u8;
            let drift = (DRIFT_LENGTH - track.z(row).abs()) / DRIFT_VELOCITY;
            let packed_time = ((time + drift) * TIME_STEPS as f32) as u32;
            Hit { track: index as u32, sector, row, packed_time }
        }));
        let can_follow = index > 0 && offsets[index - 1] < offsets[index];
        preceding.push(if can_follow && random.chance(0.1) { index as i32 - 1 } else { -1 });
        offsets.push(hits.len() as u32);
        let flag = |is_set, flag| if is_set { flag } else { 0 };
        flags.push(
            flag(random.chance(0.98), TrackFlags::FITTED)
                | flag(is_side_c(track.sector), TrackFlags::SIDE_C)
                | flag(crossing_row.is_some(), TrackFlags::MERGED_ACROSS)
                | flag(random.chance(0.02), TrackFlags::ABSORBED),
        );
    }

    // Each hit has a cluster of its own, and a row's clusters are in order of time.
    let mut by_cluster: Vec<_> = (0..hits.len() as u32).collect();
    let group_of = |hit: &Hit| group(hit.sector, hit.row);
    by_cluster
        .sort_by_cached_key(|&at| (group_of(&hits[at as usize]), hits[at as usize].packed_time));
    let mut hit_clusters = vec![0; hits.len()];
    by_cluster.iter().zip(0u32..).for_each(|(&hit, cluster)| hit_clusters[hit as usize] = cluster);
    let clusters = || by_cluster.iter().map(|&hit| &hits[hit as usize]);
    let group_start =
        |group| by_cluster.partition_point(|&hit| group_of(&hits[hit as usize]) < group) as u32;

    let states = random.fill(hits.len(), |random| u8::from(random.chance(0.03)) * REJECTED_HIT);
    let fitted_times: Vec<_> = times.iter().map(|&time| random.normal(time, 60.0)).collect();
    let arrays = parameters(tracks, random)
        .with("track_flags", flags)
        .with("track_prev_segment", preceding)
        .with("track_time_offset", fitted_times)
        .with("hit_offsets", offsets)
        .with("hit_cluster", hit_clusters)
        .with("hit_sector", hits.iter().map(|hit| hit.sector).collect::<Vec<_>>())
        .with("hit_row", hits.iter().map(|hit| hit.row).collect::<Vec<_>>())
        .with("hit_state", states)
        .with("cluster_offsets", (0..=GROUPS).map(group_start).collect::<Vec<_>>())
        .with("cluster_time_flags", clusters().map(|hit| hit.packed_time).collect::<Vec<_>>());
    (arrays, clusters().map(|hit| hit.track).collect())
}

fn parameters(tracks: &[Trajectory], random: &mut Random) -> Arrays {
    let mut arrays = Arrays::new();
    for (name, row) in [("inner_params", 0), ("outer_params", 151)] {
        let at_row = |track: &Trajectory| -> Parameters {
            let y = random.uniform(-15.0, 15.0);
            [y, track.z(row), track.sin_phi(row), track.tan_lambda, track.q_over_pt]
        };
        arrays.insert(name, tracks.iter().map(at_row).collect::<Vec<_>>());
    }
    let ranges = [(20.0, 300.0), (83.0, 85.0), (-3.0, 3.0), (200.0, 246.0), (-3.0, 3.0)];
    for (name, (low, high)) in SCALARS.into_iter().zip(ranges) {
        arrays.insert(name, random.fill(tracks.len(), |random| random.uniform(low, high)));
    }
    for name in COVARIANCES {
        let draw =
            |it: &mut Random| -> Covariance { std::array::from_fn(|_| it.uniform(0.0, 0.01)) };
        arrays.insert(name, random.fill(tracks.len(), draw));
    }
    arrays
}

/// Most clusters are their track's alone. Some are noise or shared, and every 25th track is a
/// mixture of particles.
fn labels(owners: &[u32], random: &mut Random) -> (Vec<u32>, Vec<u64>) {
    let (mut offsets, mut labels) = (vec![0], Vec::new());
    for &owner in owners {
        let stranger = u64::from(owner) + random.u64(1..4);
        let is_foreign = random.chance(if owner.is_multiple_of(25) { 0.6 } else { 0.01 });
        match random.u8(..100) {
            0..2 => {}
            2..4 => labels.push(NOISE),
            4..8 => labels.extend([u64::from(owner), stranger]),
            _ => labels.push(if is_foreign { stranger } else { owner.into() }),
        }
        offsets.push(labels.len() as u32);
    }
    (offsets, labels)
}
