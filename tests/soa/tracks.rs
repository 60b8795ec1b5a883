//! CMSSW's pixel tracks, against the offsets and the bytes that its own code gave.

use isokern::Device;
use isokern::algorithms::{ListOrder, fill_from_pairs};
use isokern::math::Vector;
use isokern::soa::{Layout, ListsParts, OneToMany, Soa, Table};
use isokern_pipelines::arrays::{Arrays, Element};

use crate::association::built;
use crate::layout::offsets_and_end;

#[derive(Soa)]
struct Tracks<const KEYS: usize, const HITS: usize> {
    quality: u8,
    chi2: f32,
    layers: i8,
    eta: f32,
    pt: f32,
    #[soa(matrix)]
    state: Vector<f32, 5>,
    #[soa(matrix)]
    covariance: Vector<f32, 15>,
    #[soa(scalar)]
    count: i32,
    #[soa(lists)]
    hits: OneToMany<u32, KEYS, HITS>,
    #[soa(lists)]
    detectors: OneToMany<u32, KEYS, HITS>,
}

type Phase1 = Tracks<32768, { 5 * 32768 }>;
type Phase2 = Tracks<262144, { 7 * 262144 }>;
type HeavyIon = Tracks<262144, { 5 * 262144 }>;

#[test]
fn every_topology_has_the_offsets_of_cmssw() {
    assert_eq!(
        offsets_and_end::<Phase1>(100),
        [0, 128, 640, 768, 1280, 1792, 4352, 12032, 12160, 798720, 1585280]
    );
    assert_eq!(
        offsets_and_end::<Phase1>(32768),
        [0, 32768, 163840, 196608, 327680, 458752, 1114112, 3080192, 3080320, 3866880, 4653440]
    );
    assert_eq!(
        offsets_and_end::<Phase2>(262144),
        [
            0, 262144, 1310720, 1572864, 2621440, 3670016, 8912896, 24641536, 24641664, 33030400,
            41419136
        ]
    );
    assert_eq!(offsets_and_end::<HeavyIon>(262144)[9..], [30933248, 37224832]);
}

/// The input and the output of the reference case.
fn reference() -> [Arrays; 2] {
    let cases =
        concat!(env!("CARGO_MANIFEST_DIR"), "/detectors/pipelines/tests/fixtures/reference");
    ["in", "out"]
        .map(|side| Arrays::read(format!("{cases}/pixel-tracks/phase1-small.{side}.npz")).unwrap())
}

fn array<'a, T: Element>(arrays: &'a Arrays, name: &str) -> &'a [T] {
    arrays.get(name).and_then(|array| array.as_slice()).unwrap()
}

#[test]
fn a_filled_table_has_the_bytes_of_cmssw() {
    let [input, output] = &reference();
    let mut table = Table::new(Layout::<Phase1>::new(100).unwrap());
    let mut tracks = table.view_mut();
    *tracks.count = array(output, "n_tracks")[0];
    for index in 0..*tracks.count as usize {
        tracks.row_mut(index).set(TracksRow {
            quality: array(output, "quality")[index],
            chi2: array(output, "chi2")[index],
            layers: array(output, "n_layers")[index],
            eta: array(input, "eta")[index],
            pt: array(output, "pt")[index],
            state: Vector(array(output, "state").as_chunks().0[index]),
            covariance: Vector(array(output, "covariance").as_chunks().0[index]),
        });
    }
    let offsets = array(input, "hit_offsets");
    for (lists, values) in [
        (tracks.hits, array(input, "hit_indices")),
        (tracks.detectors, array(output, "det_indices")),
    ] {
        lists.offsets.fill(values.len() as u32);
        lists.offsets[..offsets.len()].copy_from_slice(offsets);
        lists.content[..values.len()].copy_from_slice(values);
    }
    assert!(table.bytes() == array::<u8>(output, "soa_buffer"));
}

#[test]
fn the_reversed_order_is_that_of_cmssw() {
    let [input, output] = &reference();
    let lengths =
        array::<u32>(input, "hit_offsets").windows(2).map(|ends| (ends[1] - ends[0]) as usize);
    let tracks: Vec<u32> =
        lengths.zip(0..).flat_map(|(length, track)| vec![track; length]).collect();
    let (offsets, content) =
        (array::<u32>(output, "hit_track_offsets"), array::<u32>(output, "hit_tracks"));

    let device = Device::open("cpu").unwrap();
    let (hits, tracks) =
        (device.upload(array(input, "hit_indices")).unwrap(), device.upload(&tracks).unwrap());
    let fill = |lists: ListsParts<'_, u32>| {
        fill_from_pairs(&device, lists, hits.view(), tracks.view(), ListOrder::Reversed)
    };
    assert_eq!(
        built(&device, offsets.len() - 1, content.len(), fill).unwrap(),
        (offsets.to_vec(), content.to_vec())
    );
}
