//! A bundle on disk: the line `isokern bundle 1`, the SHA-256 of the rest, and then the sections as
//! [`StoredSection`]s in Borsh. The number is the format's version.

use super::{Bundle, Entry, Key, Section};
use crate::{Failure, write_atomically};
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

const MAGIC: &str = "isokern bundle ";
const VERSION: u32 = 1;

/// Enough for the magic and any version.
const MAX_FIRST_LINE: u64 = 32;

const MAX_BYTES: u64 = 1 << 30;

/// The fields of a [`Section`] and of its entries, in the order of their declarations.
type StoredSection = (String, String, String, String, Vec<(String, Key, Vec<u8>)>);

impl Bundle {
    /// Reads and checks a whole file.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        read(path).map_err(|why| Failure::bundle(format!("cannot open the bundle {path:?}: {why}")))
    }

    /// The file appears whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Failure> {
        (self.replace(path))
            .map_err(|why| Failure::bundle(format!("cannot write the bundle {path:?}: {why}")))
    }

    fn replace(&self, path: &Path) -> io::Result<()> {
        let sections = self.0.iter().map(|it| {
            let entries: Vec<_> =
                it.entries.iter().map(|it| (&it.kernel, it.key, &it.binary)).collect();
            (&it.backend, &it.architecture, &it.printed_for, &it.made_by, entries)
        });
        let body = borsh::to_vec(&sections.collect::<Vec<_>>())?;
        let head = [format!("{MAGIC}{VERSION}\n").as_bytes(), &Sha256::digest(&body)].concat();
        require_size((head.len() + body.len()) as u64)?;
        write_atomically(path, |file| file.write_all(&head).and_then(|()| file.write_all(&body)))
    }
}

fn read(path: &Path) -> io::Result<Bundle> {
    // Opening a pipe would wait for a writer.
    let metadata = fs::metadata(path)?;
    require(metadata.is_file(), "it is not a regular file")?;
    let (mut file, mut first_line) = (BufReader::new(File::open(path)?), Vec::new());
    file.by_ref().take(MAX_FIRST_LINE).read_until(b'\n', &mut first_line)?;
    match version(&first_line) {
        Some(VERSION) => require_size(metadata.len())?,
        Some(newer) if newer > VERSION => {
            let why =
                format!("its format is version {newer}, and this isokern reads only {VERSION}");
            return Err(io::Error::other(why));
        }
        _ => return Err(io::Error::other("it is not a bundle of isokern kernels")),
    }

    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    let (checksum, body) = bytes.split_at(bytes.len().min(Sha256::output_size()));
    require(*checksum == *Sha256::digest(body), "it is damaged or cut short")?;
    let stored: Vec<StoredSection> = borsh::from_slice(body)?;
    let sections = stored.into_iter().map(|(backend, architecture, printed_for, made_by, all)| {
        let entries = all.into_iter().map(|(kernel, key, binary)| Entry { kernel, key, binary });
        Section { backend, architecture, printed_for, made_by, entries: entries.collect() }
    });
    Ok(Bundle(sections.collect()))
}

fn version(first_line: &[u8]) -> Option<u32> {
    str::from_utf8(first_line).ok()?.strip_prefix(MAGIC)?.strip_suffix('\n')?.parse().ok()
}

fn require_size(bytes: u64) -> io::Result<()> {
    require(bytes <= MAX_BYTES, "it is larger than the limit of 1 GiB")
}

fn require(condition: bool, otherwise: &str) -> io::Result<()> {
    if condition { Ok(()) } else { Err(io::Error::other(otherwise)) }
}
