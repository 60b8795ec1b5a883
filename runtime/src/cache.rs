//! Compiled kernels on disk, shared by any number of processes.
//!
//! An entry is written under a temporary name and then renamed, so there is no lock for a dead
//! process to hold. It is [`MAGIC`], the SHA-256 of its key and binary, and the binary. Whatever
//! goes wrong here only makes a miss.

use crate::Source;
use crate::atomic_file::{DRAFT_SUFFIX, write_atomically};
use sha2::digest::Output;
use sha2::{Digest, Sha256};
use std::fs::{self, DirEntry, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Names the format and its version.
const MAGIC: &[u8] = b"isokern kernel cache 1\n";

const ENTRY_SUFFIX: &str = ".isokern";

/// A draft this old was left by a process that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Where compiled kernels are kept, and how many.
#[derive(Clone, Debug)]
pub struct DiskCache {
    /// With `None`, nothing is kept.
    pub folder: Option<PathBuf>,
    /// The entries that were used longest ago are removed to stay within this many bytes.
    pub limit: u64,
}

impl Default for DiskCache {
    fn default() -> Self {
        let folder = match std::env::var_os("ISOKERN_CACHE_DIR") {
            Some(folder) => (!folder.is_empty()).then(|| folder.into()),
            None => dirs::cache_dir().map(|all| all.join("isokern").join("kernels")),
        };
        Self { folder, limit: 256 << 20 }
    }
}

/// The place of one kernel in the cache.
pub(crate) struct Entry<'a> {
    folder: &'a Path,
    limit: u64,
    key: Output<Sha256>,
}

impl DiskCache {
    pub(crate) fn entry(&self, fingerprint: &str, source: Source<'_>) -> Option<Entry<'_>> {
        let (folder, limit) = (self.folder.as_deref()?, self.limit);
        Some(Entry { folder, limit, key: key(MAGIC, fingerprint, source) })
    }
}

/// Names what a source compiles to, in a stored format.
pub(crate) fn key(format: &[u8], fingerprint: &str, source: Source<'_>) -> Output<Sha256> {
    let mut key = Sha256::new_with_prefix(format).chain_update([u8::from(source.fast_math)]);
    for part in [fingerprint, source.entry, source.text] {
        key.update(part.len().to_le_bytes());
        key.update(part);
    }
    key.finalize()
}

impl Entry<'_> {
    pub fn read(&self) -> Option<Vec<u8>> {
        let path = self.path();
        fs::metadata(&path).ok().filter(|found| found.is_file() && found.len() <= self.limit)?;
        let bytes = fs::read(&path).ok()?;
        let parts = bytes.strip_prefix(MAGIC).and_then(|it| it.split_at_checked(self.key.len()));
        let Some((_, binary)) = parts.filter(|(sum, binary)| **sum == *self.checksum(binary))
        else {
            tracing::warn!(path = %path.display(), "ignoring a damaged entry of the kernel cache");
            return None;
        };
        // Marks it as used. In a cache that is not ours to change, nothing is evicted either.
        drop(File::open(&path).and_then(|file| file.set_modified(SystemTime::now())));
        Some(binary.to_vec())
    }

    pub fn write(&self, binary: &[u8]) {
        let bytes = [MAGIC, &self.checksum(binary), binary].concat();
        if bytes.len() as u64 <= self.limit
            && let Err(error) = self.replace(&bytes).and_then(|()| self.evict())
        {
            tracing::warn!(folder = %self.folder.display(), %error, "cannot update the kernel cache");
        }
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{:x}{ENTRY_SUFFIX}", self.key))
    }

    fn checksum(&self, binary: &[u8]) -> Output<Sha256> {
        Sha256::new_with_prefix(self.key).chain_update(binary).finalize()
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(self.folder)?;
        write_atomically(&self.path(), |file| file.write_all(bytes))
    }

    /// Other processes may be removing the same files, and files that are not ours are left alone.
    fn evict(&self) -> io::Result<()> {
        let describe = |file: io::Result<DirEntry>| {
            let file = file.ok()?;
            let metadata = file.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), file.file_name().into_string().ok()?))
        };
        let mut files: Vec<_> = fs::read_dir(self.folder)?.filter_map(describe).collect();
        files.sort_unstable();
        let mut kept_bytes = 0_u64;
        for (modified, bytes, name) in files.into_iter().rev() {
            let unwanted = if is_entry(&name) {
                kept_bytes = kept_bytes.saturating_add(bytes);
                kept_bytes > self.limit
            } else {
                name.ends_with(DRAFT_SUFFIX)
                    && modified.elapsed().is_ok_and(|it| it > ABANDONED_AFTER)
            };
            if unwanted {
                drop(fs::remove_file(self.folder.join(name)));
            }
        }
        Ok(())
    }
}

fn is_entry(name: &str) -> bool {
    name.strip_suffix(ENTRY_SUFFIX).is_some_and(|key| {
        key.len() == 2 * Sha256::output_size() && key.bytes().all(|it| it.is_ascii_hexdigit())
    })
}
