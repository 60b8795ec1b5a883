use isokern_pipelines::arrays::{Array, Arrays};
use std::fs;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

/// Written by `numpy.savez`.
const PLAIN: &[u8] = include_bytes!("../fixtures/numpy/plain.npz");
/// The same numbers by `numpy.savez_compressed`, big-endian and column-major, beside a string, a
/// pickled object and a record array.
const UNUSUAL: &[u8] = include_bytes!("../fixtures/numpy/unusual.npz");

fn saved() -> Arrays {
    Arrays::new()
        .with("matrix", Array::new(&[2, 3, 4], (0..24u8).map(f32::from).collect()))
        .with("counts", vec![1u16, 258, 65535])
        .with("switch", true)
        .with("empty", Vec::<[i64; 5]>::new())
}

pub fn read(bytes: &[u8]) -> Result<Arrays, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Arrays::read(&file).map_err(|error| error.to_string())
}

pub fn archive(entries: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn npy(code: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{code}', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn every_way_of_saving_gives_the_same_arrays() {
    assert_eq!(read(PLAIN).unwrap().differences(&saved()), []);
    let mut unusual = read(UNUSUAL).unwrap();
    for extra in ["comment", "settings", "records"] {
        assert!(unusual.names().any(|name| name == extra) && unusual.get(extra).is_none());
        unusual.remove(extra);
    }
    assert_eq!(unusual.differences(&saved()), []);
}

#[test]
fn single_bytes_may_have_a_byte_order() {
    let arrays = read(&archive(&[("a.npy", npy("<u1", "(2,)", &[7, 9]))])).unwrap();
    assert_eq!(arrays.get("a").unwrap().as_slice(), Some(&[7u8, 9][..]));
}

#[test]
fn what_is_written_reads_back_and_replaces_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.npz");
    fs::write(&path, "old").unwrap();
    saved().write(&path).unwrap();
    assert_eq!(Arrays::read(&path).unwrap().differences(&saved()), []);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.npz");
    fs::write(&path, "old").unwrap();
    let failed = isokern::__private::write_atomically(&path, |file| {
        file.write_all(&[0; 100_000])?;
        Err(std::io::Error::other("disk full"))
    });
    assert_eq!(failed.unwrap_err().to_string(), "disk full");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let error = saved().write(&folder).unwrap_err().to_string();
    assert!(error.ends_with("it is not a regular file"), "{error}");
}

#[test]
fn every_truncation_is_refused() {
    for len in 0..PLAIN.len() {
        let error = read(&PLAIN[..len]).unwrap_err();
        assert!(error.contains("cut short"), "{error}");
    }
}

#[test]
fn a_damaged_byte_never_changes_a_number() {
    for at in 0..PLAIN.len() {
        let mut bytes = PLAIN.to_vec();
        bytes[at] ^= 0x41;
        let Ok(arrays) = read(&bytes) else { continue };
        for difference in arrays.differences(&saved()) {
            assert!(difference.to_string().contains("only in"), "byte {at}: {difference}");
        }
    }
}

#[test]
fn a_header_that_claims_more_than_is_there_is_refused() {
    for shape in ["(274877906944,)", "(4294967296, 4294967296)", "(0, 4294967296, 4294967296)"] {
        let error = read(&archive(&[("q.npy", npy("<f4", shape, &[0; 8]))])).unwrap_err();
        assert!(error.contains("array `q`") && error.contains("claims the shape"), "{error}");
    }
    for data in [&[0; 7][..], &[0; 9]] {
        let error = read(&archive(&[("q.npy", npy("<f4", "(2,)", data))])).unwrap_err();
        assert!(error.contains("array `q`"), "{error}");
    }
}

#[test]
fn a_huge_or_deeply_nested_header_is_not_parsed() {
    let nested = npy("<f4", &format!("{}{}", "(".repeat(1900), ")".repeat(1900)), &[]);
    let huge = b"\x93NUMPY\x02\x00\xff\xff\xff\xff{".to_vec();
    let arrays = read(&archive(&[("nested.npy", nested), ("huge.npy", huge)])).unwrap();
    assert_eq!((arrays.names().count(), arrays.element_count()), (2, 0));
}

#[test]
fn two_arrays_of_one_name_are_ambiguous() {
    let entries = [("a.npy", npy("|u1", "()", &[1])), ("a", npy("|u1", "()", &[2]))];
    assert!(read(&archive(&entries)).unwrap_err().contains("two entries have this name"));
}

#[test]
fn a_zipped_folder_gives_its_arrays() {
    let names = |entries: &str| {
        let entries = Vec::from_iter(entries.split(' ').map(|name| (name, npy("|u1", "()", &[1]))));
        Vec::from_iter(read(&archive(&entries)).unwrap().names()).join(" ")
    };
    assert_eq!(names("run/ run/7/a.npy run/7/b.npy run/7/.DS_Store __MACOSX/run/7/._a.npy"), "a b");
    assert_eq!(names(r"event\a.npy event\b.npy notes.txt"), "a b notes.txt");
    assert_eq!(names("a.npy meta/a.npy"), "a meta/a");
    assert_eq!(names("run/1/a.npy run/10/a.npy"), "1/a 10/a");
}

#[test]
fn a_file_of_another_kind_is_named() {
    for (bytes, kind) in [
        (&npy("|u1", "()", &[1])[..], "one array"),
        (b"root\0\0\xf5", "a ROOT file"),
        (b"\x1f\x8b\x08\0", "compressed by gzip"),
        ("\u{feff}pt,η\r\n1,2\r\n".as_bytes(), "text"),
    ] {
        let error = read(bytes).unwrap_err();
        assert!(error.contains(&format!("it seems to be {kind}")), "{error}");
    }
}

#[test]
fn pages_may_be_a_file_by_themselves() {
    let folder = tempfile::tempdir().unwrap();
    let shape = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        let read = crate::support::pipeline("tpc-decode").read(folder.path().join(name));
        read.map(|it| it.get("pages").unwrap().shape().to_vec()).map_err(|it| it.to_string())
    };
    let pages = [7; 2 * 8192];
    assert_eq!(shape("a.raw", &pages), Ok(vec![2, 8192]));
    assert_eq!(shape("a.npy", &npy("|u1", "(2, 8192)", &pages)), Ok(vec![2, 8192]));
    assert!(
        shape("a.raw", &pages[1..])
            .unwrap_err()
            .ends_with("its 16383 bytes are no multiple of 8192")
    );
    assert!(shape("a.raw", &[b'a'; 8192]).unwrap_err().ends_with("it seems to be text"));
    assert!(shape("a.npz", &pages).unwrap_err().contains("cut short or of another format"));
}

#[test]
fn results_are_written_in_pieces_as_they_would_be_whole() {
    let (folder, occupancy) =
        (tempfile::tempdir().unwrap(), crate::support::pipeline("tpc-occupancy"));
    let input =
        occupancy.generate_variant("triggered", 5000, 1).unwrap().with("time_bins_per_bin", 2u8);
    let device = crate::support::cpu();
    let loaded = occupancy.load(&device, &input, &Default::default()).unwrap();
    let [pieces, whole] = ["pieces", "whole"].map(|name| folder.path().join(name));
    loaded.compute().unwrap().write(&pieces).unwrap();
    loaded.compute().unwrap().download().unwrap().arrays.write(&whole).unwrap();
    assert!(
        whole.metadata().unwrap().len() > 3 << 20
            && fs::read(pieces).unwrap() == fs::read(whole).unwrap()
    );
}
