use super::element::with_values;
use super::{ArchiveError, Arrays};
use crate::write_atomically;
use ndarray::ArrayViewD;
use ndarray_npy::WriteNpyExt;
use std::io::{self, Seek, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

impl Arrays {
    /// Writes the arrays as `numpy.savez` would. The file appears whole or not at all, and equal
    /// arrays give equal bytes.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), ArchiveError> {
        let path = path.as_ref();
        write_atomically(path, |file| self.write_to(file))
            .map_err(|cause| ArchiveError::Write { path: path.to_owned(), cause })
    }

    fn write_to(&self, file: impl Write + Seek) -> io::Result<()> {
        let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
        let mut archive = ZipWriter::new(file);
        for (name, entry) in &self.entries {
            let Ok(array) = entry else { continue };
            archive.start_file(format!("{name}.npy"), options.large_file(true))?;
            with_values!(&array.values, |values| {
                let view =
                    ArrayViewD::from_shape(array.shape(), values).map_err(io::Error::other)?;
                view.write_npy(&mut archive).map_err(io::Error::other)?;
            });
        }
        archive.finish()?;
        Ok(())
    }
}
