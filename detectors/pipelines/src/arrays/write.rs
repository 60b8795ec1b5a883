use super::element::with_values;
use super::{ArchiveError, Array, Arrays};
use isokern::__private::write_atomically;
use ndarray::ArrayViewD;
use ndarray_npy::WriteNpyExt;
use std::borrow::Borrow;
use std::io::{self, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

impl Arrays {
    /// Writes the arrays as `numpy.savez` would. The file appears whole or not at all, and equal
    /// arrays give equal bytes.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), ArchiveError> {
        let numeric = self.names().filter_map(|name| Some(Ok((name, self.get(name)?))));
        write_archive(path.as_ref(), numeric)
    }
}

/// Writes arrays as they come, so that only one need be in memory.
pub(crate) fn write_archive<'a>(
    path: &Path,
    arrays: impl Iterator<Item = io::Result<(&'a str, impl Borrow<Array>)>>,
) -> Result<(), ArchiveError> {
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
    write_atomically(path, |file| {
        let mut archive = ZipWriter::new(file);
        for entry in arrays {
            let (name, array) = entry?;
            archive.start_file(format!("{name}.npy"), options.large_file(true))?;
            write_npy(array.borrow(), &mut archive)?;
        }
        archive.finish()?;
        Ok(())
    })
    .map_err(|cause| ArchiveError::Write { path: path.to_owned(), cause })
}

fn write_npy(array: &Array, to: &mut dyn Write) -> io::Result<()> {
    with_values!(&array.values, |values| {
        let view = ArrayViewD::from_shape(array.shape(), values).map_err(io::Error::other)?;
        view.write_npy(to).map_err(io::Error::other)
    })
}
