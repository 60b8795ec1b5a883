//! The pipelines and their files, as a user of the library sees them.

mod archives;
mod charge_map;
mod decode;
mod dedx;
mod differences;
mod fields;
mod generators;
mod input_forms;
mod mapping;
mod occupancy;
mod pixel_tracks;
mod reference;
mod rejections;
mod series;
mod support;
mod tpc_tracks;
