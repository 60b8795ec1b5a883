//! What a file seems to be, by its first bytes.

/// How many of them tell.
pub(super) const START_BYTES: usize = 512;

pub(super) const ZIP: &[u8] = b"PK";
pub(super) const NPY: &[u8] = b"\x93NUMPY";

/// Where a signature lies, its bytes, and what it shows.
const SIGNATURES: [(usize, &[u8], &str); 13] = [
    (0, NPY, "one array, as numpy.save writes it; use numpy.savez"),
    (0, b"root\0", "a ROOT file"),
    (0, b"\x89HDF\r\n", "an HDF5 file"),
    (0, b"PAR1", "a Parquet file"),
    (0, b"ARROW1", "an Arrow file"),
    (0, b"\x80\x04\x95", "a Python pickle"),
    (0, b"\x80\x05\x95", "a Python pickle"),
    (0, b"\x1f\x8b\x08", "compressed by gzip; unpack it first"),
    (0, b"\x28\xb5\x2f\xfd", "compressed by zstd; unpack it first"),
    (0, b"\xfd7zXZ\0", "compressed by xz; unpack it first"),
    (0, b"BZh", "compressed by bzip2; unpack it first"),
    (257, b"ustar", "a tar archive; unpack it first"),
    (0, b"version https://git-lfs", "a pointer of Git LFS, not the file itself"),
];

/// Ends the sentence "it seems to be".
pub(super) fn other_kind(start: &[u8]) -> Option<&'static str> {
    let has = |at: usize, signature| start.get(at..).is_some_and(|it| it.starts_with(signature));
    let known = SIGNATURES.iter().find(|(at, signature, _)| has(*at, *signature));
    let is_text = |text: &str| text.chars().all(|it| it.is_whitespace() || !it.is_control());
    // The last character may be cut in two.
    let text =
        start.utf8_chunks().next().map(|it| it.valid()).filter(|it| it.len() + 4 > start.len());
    let is_text = !start.starts_with(ZIP) && text.is_some_and(|it| it.len() > 2 && is_text(it));
    known.map(|(.., kind)| *kind).or(is_text.then_some("text"))
}
