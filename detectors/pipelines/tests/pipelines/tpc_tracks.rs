use crate::support::{edited, offsets, pipeline, run, values};
use isokern_pipelines::arrays::Arrays;

fn generated(tracks: usize) -> Arrays {
    pipeline("tpc-tracks").generate_variant("continuous", tracks, 3).unwrap()
}

fn hits_of(input: &Arrays, track: u32) -> std::ops::Range<usize> {
    let offsets = values::<u32>(input, "hit_offsets");
    offsets[track as usize] as usize..offsets[track as usize + 1] as usize
}

#[test]
fn the_vote_is_right_among_any_number_of_particles() {
    let input = generated(60);
    let clusters = values::<u32>(&input, "cluster_time_flags").len();
    let mut random = fastrand::Rng::with_seed(1);
    for particles in [1, 2, 3, 31, 32, 33, 200, 1 << 40] {
        let mut label = |_| random.u64(..particles) | random.u64(..64) << 58;
        let by_cluster: Vec<Vec<_>> =
            (0..clusters).map(|cluster| (0..cluster % 4).map(&mut label).collect()).collect();
        let input = (input.clone().with("label", by_cluster.concat()))
            .with("label_offsets", offsets(by_cluster.iter().map(Vec::len)));
        let output = run("tpc-tracks", &input);

        let expected = |&track: &u32| {
            let is_good = |&hit: &usize| values::<u8>(&input, "hit_state")[hit] & 0xE0 == 0;
            let good: Vec<_> = hits_of(&input, track).filter(is_good).collect();
            let cluster = |&hit: &usize| values::<u32>(&input, "hit_cluster")[hit] as usize;
            let votes: Vec<_> = good.iter().flat_map(|hit| &by_cluster[cluster(hit)]).collect();
            let count = |label: u64| votes.iter().filter(|&&vote| vote << 6 == label << 6).count();
            // Of equals, this gives the last it sees.
            let winner = **votes.iter().rev().max_by_key(|label| count(***label)).unwrap();
            winner | u64::from((count(winner) as f32) < 0.9 * good.len() as f32) << 63
        };
        let expected: Vec<_> = values(&output, "source_track").iter().map(expected).collect();
        assert!(expected.len() > 30);
        assert_eq!(values::<u64>(&output, "mc_label"), expected, "{particles} particles");
    }
}

#[test]
fn the_first_particle_wins_with_half_of_the_votes_and_no_fewer() {
    let input = edited(&generated(20), "hit_state", |states: &mut [u8]| states.fill(0));
    let track = values::<u32>(&run("tpc-tracks", &input), "source_track")[0];
    let own = &values::<u32>(&input, "hit_cluster")[hits_of(&input, track)];
    // More than 16 bits count, in a single hit.
    for (first, second, winner) in
        [(300, 300, 1), (300, 301, 2), (70_000, 70_000, 1), (70_000, 70_001, 2), (70_000, 5, 1)]
    {
        let mut by_cluster = vec![Vec::new(); values::<u32>(&input, "cluster_time_flags").len()];
        by_cluster[own[1] as usize] = vec![1u64; first];
        by_cluster[own[2] as usize] = vec![2; second];
        let input = (input.clone().with("label", by_cluster.concat()))
            .with("label_offsets", offsets(by_cluster.iter().map(Vec::len)));
        let output = run("tpc-tracks", &input);
        assert_eq!(values::<u64>(&output, "mc_label")[0], winner, "{first} against {second}");
    }
}

#[test]
fn a_long_chain_of_segments_starts_where_its_first_does() {
    let input = generated(70);
    let first = (0..).find(|&track| !hits_of(&input, track).is_empty()).unwrap() as i32;
    let linked = |preceding: &dyn Fn(i32) -> i32| {
        let links = (0..70).map(|track| if track > first { preceding(track) } else { -1 });
        run("tpc-tracks", &input.clone().with("track_prev_segment", links.collect::<Vec<_>>()))
    };
    assert_eq!(linked(&|track| track - 1).differences(&linked(&|_| first)), []);
    assert_ne!(linked(&|track| track - 1).differences(&linked(&|_| -1)), []);
}

#[test]
fn equal_times_are_ordered_by_descending_index_and_a_dropped_track_may_have_none() {
    let input = edited(&generated(50), "track_flags", |flags: &mut [u8]| flags[7] = 0);
    let input = edited(&input, "track_time_offset", |times: &mut [f32]| {
        times
            .iter_mut()
            .zip([0.0, -0.0, -0.0].iter().cycle())
            .for_each(|(time, zero)| *time = *zero);
        times[7] = f32::NAN;
    });
    let output = run("tpc-tracks", &input);
    let sources = values::<u32>(&output, "source_track");
    assert!(sources.len() > 25 && sources.is_sorted_by(|a, b| a > b) && !sources.contains(&7));
}

#[test]
fn a_negative_limit_other_than_minus_one_keeps_nothing() {
    let output = run("tpc-tracks", &generated(20).with("min_clusters", -2i32));
    assert_eq!(output.element_count(), 0);
}
