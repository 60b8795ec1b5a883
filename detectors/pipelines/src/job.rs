use crate::Error;
use crate::arrays::{ArchiveError, Array, Arrays, write_archive};
use crate::resident::Row;
use isokern::{Buffer, Device, Queue};
use std::io;
use std::path::Path;

/// One pipeline's checked input, on a device.
pub(crate) trait Job {
    fn compute(&self, queue: &mut Queue, results: &mut Results) -> Result<(), Error>;
}

/// Input that has been checked and is on its device, ready for any number of runs.
pub struct Loaded<'a> {
    pub(crate) device: &'a Device,
    pub(crate) job: Box<dyn Job + 'a>,
    pub(crate) unused: Vec<String>,
}

impl Loaded<'_> {
    /// Runs the kernels. A fault that only they can see still rejects the input.
    pub fn compute(&self) -> Result<Results, Error> {
        let (device, unused) = (self.device.clone(), self.unused.clone());
        let mut results = Results { device, arrays: Vec::new(), unused };
        self.device.job(|queue| self.job.compute(queue, &mut results))?;
        Ok(results)
    }
}

type Download = Box<dyn FnOnce() -> Result<Array, isokern::Error>>;

/// A pipeline's output, still on its device.
pub struct Results {
    device: Device,
    arrays: Vec<(&'static str, Download)>,
    unused: Vec<String>,
}

/// A pipeline's output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// What it computed.
    pub arrays: Arrays,
    /// The input arrays that it does not know. [`Pipeline::check_spelling`](crate::Pipeline::check_spelling)
    /// tells whether one of them seems misspelt.
    pub unused: Vec<String>,
}

impl Results {
    /// Copies every array to the host.
    pub fn download(self) -> Result<Output, Error> {
        let mut arrays = Arrays::new();
        for (name, download) in self.arrays {
            arrays.insert(name, download()?);
        }
        Ok(Output { arrays, unused: self.unused })
    }

    /// Writes the file that [`Arrays::write`] would, with only one array on the host at a time.
    /// The device gives up its spare memory on the way.
    pub fn write(mut self, path: impl AsRef<Path>) -> Result<(), ArchiveError> {
        self.arrays.sort_by_key(|(name, _)| *name);
        let arrays = self.arrays.into_iter().map(|(name, download)| {
            self.device.trim();
            Ok((name, download().map_err(io::Error::other)?))
        });
        write_archive(path.as_ref(), arrays)
    }

    /// See [`Output::unused`].
    pub fn unused(&self) -> &[String] {
        &self.unused
    }

    /// Adds an array with a row for each element of `buffer`.
    pub(crate) fn add<R: Row>(&mut self, name: &'static str, buffer: Buffer<R>) {
        let shape = [vec![buffer.len()], R::shape()].concat();
        self.add_with(name, move || Ok(Array::new(&shape, R::flatten(buffer.to_vec()?))));
    }

    pub(crate) fn add_with(
        &mut self,
        name: &'static str,
        download: impl FnOnce() -> Result<Array, isokern::Error> + 'static,
    ) {
        self.arrays.push((name, Box::new(download)));
    }
}

/// Declares a buffer of `len` elements for each field of a kernel's struct of outputs, evaluates
/// `launch` with a view of each, and adds them to the results under their names. It calls
/// [`Device::uncleared`], so the launch must write them all.
macro_rules! with_outputs {
    (
        $device:expr, $results:expr, $len:expr,
        |$views:ident: $Host:ident { $($field:ident: $name:literal),* $(,)? }| $launch:expr
    ) => {{
        $(let mut $field = $device.uncleared($len)?;)*
        let $views = $Host { $($field: $field.view_mut()),* };
        $launch;
        $($results.add($name, $field);)*
    }};
}

pub(crate) use with_outputs;
