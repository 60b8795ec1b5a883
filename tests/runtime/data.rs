//! Data that is not simply its bytes.

use isokern::prelude::*;
use isokern::soa::{Layout, Soa};
use isokern::{Bundle, KernelHandle};
use isokern_test_support::{all_devices, options, or_skip};

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
enum Pdg {
    Electron = 11,
    Muon = -13,
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(u8)]
enum Decay {
    Stable(Pdg) = 3,
    Into([Pdg; 2]) = 0,
}

type Nested = (u8, [[Pdg; 3]; 2], Option<Pdg>, Result<Pdg, Pdg>, Decay);

const FRESH: Nested =
    (0, [[Pdg::Electron; 3]; 2], None, Ok(Pdg::Electron), Decay::Into([Pdg::Electron; 2]));

#[kernel]
fn compare(block: Block, #[shared] tile: &mut [Nested; 5], fresh: &Nested, same: &mut [bool; 5]) {
    block.for_each_mut(same, |i, same| *same = tile[i] == FRESH && *fresh == FRESH);
}

#[kernel(unsafe(threads))]
fn last_looks(thread: Thread, #[shared] tile: &mut [Pdg; 70], code: &mut i32) {
    if thread.index() + 1 == thread.count() {
        *code = tile[69] as i32;
    }
}

#[test]
fn an_enum_without_zero_starts_as_its_first_variant() {
    for device in all_devices(&options()) {
        drop(device.upload(
            &[(
                1,
                [[Pdg::Muon; 3]; 2],
                None::<Pdg>,
                Err::<Pdg, _>(Pdg::Muon),
                Decay::Stable(Pdg::Muon),
            ); 2],
        ));
        let fresh = device.zeroed::<Nested>(2).unwrap();
        assert_eq!(fresh.to_vec().unwrap(), [FRESH; 2]);
        assert_eq!(*device.pinned::<Nested>(2).unwrap(), [FRESH; 2]);
        let same = device.collect(2, |same| device.launch::<compare>(2, (fresh.view(), same)));
        assert_eq!(same.unwrap(), [[true; 5]; 2]);
        let code = device.collect(2, |code| device.launch::<last_looks>(2, (code,)));
        assert_eq!(code.unwrap(), [11; 2]);
    }
}

#[derive(Soa)]
struct Floats {
    narrow: f32,
    wide: [f64; 1],
}

#[derive(Soa)]
struct Words {
    word: u32,
}

/// Gives NaNs with a sign and a payload on any processor.
#[kernel]
fn make_nans(_: Item, row: FloatsMut<'_>, nans: (f32, f64)) {
    (*row.narrow, row.wide[0]) = nans;
}

#[kernel]
fn copy<T: Plain>(_: Item, to: &mut T, from: &T) {
    *to = *from;
}

#[kernel]
fn flip(_: Item, word: &mut u32) {
    *word = !*word;
}

#[test]
fn the_bytes_of_a_table_show_only_canonical_nans() {
    let (floats, words) = (Layout::<Floats>::new(2).unwrap(), Layout::<Words>::new(2).unwrap());
    let nans = (f32::from_bits(0xFFC0_0123), f64::from_bits(0xFFF8_0000_0000_0123));
    let mut expected = vec![0; floats.bytes()];
    expected[..8].copy_from_slice([0x7FC0_0000u32.to_le_bytes(); 2].as_flattened());
    expected[128..144].copy_from_slice([(0x7FF8u64 << 48).to_le_bytes(); 2].as_flattened());
    for device in all_devices(&options()) {
        let (len, mut queue) = (floats.bytes(), device.queue().unwrap());
        let fill_anew = || {
            let mut bytes = device.zeroed::<u8>(len).unwrap();
            let rows = floats.parts(bytes.view_mut()).unwrap().rows;
            device.launch::<make_nans>(2, (rows, nans)).unwrap();
            bytes
        };
        let mut bytes = fill_anew();
        assert_eq!(bytes.to_vec().unwrap(), expected);
        let mut cut = [0; 4];
        bytes.read_into(3, &mut cut).unwrap();
        assert_eq!(cut, expected[3..7]);
        let copied = queue.download(bytes.view(), device.pinned(len).unwrap()).unwrap();
        assert_eq!(*copied.wait().unwrap(), expected);
        let copied = device.collect(len, |to| device.launch::<copy<u8>>(len, (to, bytes.view())));
        assert_eq!(copied.unwrap(), expected);
        let as_words = words.lend(bytes.view()).unwrap().word;
        let copied = device.collect(2, |to| device.launch::<copy<u32>>(2, (to, as_words)));
        assert_eq!(copied.unwrap(), [0x7FC0_0000; 2]);

        // What is no longer a float keeps its bits.
        bytes.write_from(1, &[0xFF; 7]).unwrap();
        assert_eq!(bytes.to_vec().unwrap()[..8], [0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF]);
        let mut bytes = fill_anew();
        device.launch::<flip>(2, (words.parts(bytes.view_mut()).unwrap().rows.word,)).unwrap();
        assert_eq!(bytes.to_vec().unwrap()[..4], (!0x7FC0_0000u32).to_le_bytes());
        assert_eq!(bytes.to_vec().unwrap()[8..], expected[8..]);

        let lent = device.collect(len, |bytes| {
            device.launch::<make_nans>(2, (floats.parts(bytes).unwrap().rows, nans))
        });
        assert_eq!(lent.unwrap(), expected);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(C, align(16))]
struct Float3(f32, f32, f32);

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[cfg_attr(all(), repr(align(64)))]
enum Line {
    Empty,
    Full(u8, Float3),
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Hit {
    layer: u8,
    at: Float3,
}

#[kernel]
fn shift(
    block: Block,
    #[shared] tile: &mut (u8, [Line; 2]),
    tag: u8,
    by: Line,
    hits: &mut [Hit; 2],
) {
    block.for_each_mut(&mut tile.1, |i, line| *line = if i == 1 { by } else { Line::Empty });
    block.for_each_mut(hits, |i, hit| {
        if let Line::Full(layer, by) = tile.1[i] {
            *hit = Hit { layer: layer + tag, at: Float3(hit.at.0 + by.0, hit.at.1, by.2) };
        }
    });
}

#[test]
fn a_type_keeps_its_alignment_everywhere() {
    let hit = Hit { layer: 1, at: Float3(1.0, 2.0, 3.0) };
    for device in all_devices(&options()) {
        let mut hits = device.upload(&[[hit; 2]; 2]).unwrap();
        assert_eq!(device.memory_use().used, size_of::<[Hit; 4]>());
        let by = Line::Full(4, Float3(0.5, 0.0, 9.0));
        device.launch::<shift>(2, (3, by, hits.view_mut())).unwrap();
        assert_eq!(hits.to_vec().unwrap(), [[hit, Hit { layer: 7, at: Float3(1.5, 2.0, 9.0) }]; 2]);
    }
}

#[gpu_hd]
fn depth(hit: Hit) -> f32 {
    hit.at.2
}

#[test]
fn a_header_keeps_an_alignment() {
    let header = isokern::Header::new("hits").function("depth", isokern::device_fn!(depth));
    let text = header.print().unwrap();
    assert!(text.contains("sizeof(Hit) == 32 && alignof(Hit) == 16"), "{text}");
    assert!(text.contains("__attribute__((aligned(16)));"), "{text}");
}

#[test]
fn the_vendors_compilers_confirm_those_layouts() {
    let kernels = [
        KernelHandle::of::<shift>(),
        KernelHandle::of::<compare>(),
        KernelHandle::of::<last_looks>(),
    ];
    for architecture in ["sm_90", "gfx90a"] {
        or_skip(architecture, Bundle::compile(&kernels, &[architecture]));
    }
}
