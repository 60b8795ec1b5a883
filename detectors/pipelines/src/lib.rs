//! The host side of isokern's detector pipelines.
//!
//! ```
//! use isokern::Device;
//! use isokern_pipelines::{Options, Pipeline};
//!
//! let pipeline = Pipeline::named("tpc-occupancy").unwrap();
//! let input = pipeline.generate(10_000, 1)?;
//! let output = pipeline.run(&Device::open("cpu")?, &input, &Options::default())?;
//! let occupancy: &[u32] = output.arrays.get("occupancy").unwrap().as_slice().unwrap();
//! assert_eq!(occupancy.iter().sum::<u32>(), 10_000);
//! # Ok::<(), isokern_pipelines::Error>(())
//! ```

pub mod arrays;
mod buffers;
mod cluster_table;
mod error;
mod field;
mod inputs;
mod job;
mod options;
mod pad_maps;
mod pipeline;
mod pixel_tracks;
mod random;
mod resident;
mod same_file;
mod series;
mod spelling;
pub mod tpc_decode;
mod tpc_dedx;
mod tpc_occupancy;
mod tpc_tracks;
mod trajectory;

pub use error::{Error, Rejection};
pub use field::Field;
pub use job::{Loaded, Output, Results};
pub use options::Options;
pub use pipeline::Pipeline;
#[doc(hidden)]
pub use same_file::{FileId, is_same_file};
pub use series::Series;

#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
