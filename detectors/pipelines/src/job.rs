use crate::Error;
use crate::arrays::{ArchiveError, Array, Arrays, Pieces, write_archive};
use crate::resident::Row;
use isokern::{Buffer, Device, Queue};
use std::borrow::Cow;
use std::io;
use std::ops::Range;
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
        let mut results = Results { arrays: Vec::new(), unused: self.unused.clone() };
        self.device.job(|queue| self.job.compute(queue, &mut results))?;
        Ok(results)
    }
}

/// An output is copied to the host in pieces of this size, which stay in the cache on their way to a file.
const PIECE_BYTES: usize = 1 << 20;

/// One output array, still on its device.
struct Column {
    name: &'static str,
    shape: Vec<usize>,
    /// The units that `read` counts in, and how many make a piece.
    rows: usize,
    piece_rows: usize,
    read: Box<dyn Fn(Range<usize>) -> Result<Array, isokern::Error> + Send>,
}

/// A pipeline's output, still on its device.
pub struct Results {
    arrays: Vec<Column>,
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
        for Column { name, shape, rows, read, .. } in self.arrays {
            arrays.insert(name, read(0..rows)?.reshaped(shape));
        }
        Ok(Output { arrays, unused: self.unused })
    }

    /// Writes the file that [`Arrays::write`] would, with only a small piece on the host at a time.
    pub fn write(mut self, path: impl AsRef<Path>) -> Result<(), ArchiveError> {
        self.arrays.sort_by_key(|column| column.name);
        let arrays = self.arrays.iter().map(|Column { name, shape, rows, piece_rows, read }| {
            let piece = move |first: usize| read(first..(first + piece_rows).min(*rows));
            let pieces = (0..*rows.max(&1)).step_by(*piece_rows).map(piece);
            let pieces = pieces.map(|piece| piece.map(Cow::Owned).map_err(io::Error::other));
            (*name, &shape[..], Box::new(pieces) as Pieces)
        });
        write_archive(path.as_ref(), arrays)
    }

    /// See [`Output::unused`].
    pub fn unused(&self) -> &[String] {
        &self.unused
    }

    /// Adds an array with a row for each element of `buffer`.
    pub(crate) fn add<R: Row>(&mut self, name: &'static str, buffer: Buffer<R>) {
        self.add_shaped(name, [vec![buffer.len()], R::shape()].concat(), buffer);
    }

    /// Adds as many of the first elements as `shape` holds.
    pub(crate) fn add_shaped<R: Row>(
        &mut self,
        name: &'static str,
        shape: Vec<usize>,
        buffer: Buffer<R>,
    ) {
        let rows = shape.iter().product::<usize>() / R::shape().iter().product::<usize>();
        let read = move |rows: Range<usize>| Ok(R::flatten(buffer.part_to_vec(rows)?).into());
        let piece_rows = PIECE_BYTES / size_of::<R>();
        self.arrays.push(Column { name, shape, rows, piece_rows, read: Box::new(read) });
    }

    /// Adds an array that `download` gives in one piece.
    pub(crate) fn add_with(
        &mut self,
        name: &'static str,
        shape: Vec<usize>,
        download: impl Fn() -> Result<Array, isokern::Error> + Send + 'static,
    ) {
        let read = Box::new(move |_| download());
        self.arrays.push(Column { name, shape, rows: 1, piece_rows: 1, read });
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
