//! Structures of arrays in one allocation, laid out as CMSSW lays them out, and one-to-many
//! associations.
//!
//! ```
//! use isokern::math::Vector;
//! use isokern::prelude::*;
//! use isokern::soa::{Layout, Soa, Table};
//!
//! #[derive(Soa)]
//! struct Hits {
//!     #[soa(matrix)]
//!     position: Vector<f32, 2>,
//!     radius: f32,
//! }
//!
//! #[kernel]
//! fn measure(_: Item, hit: HitsMut<'_>) {
//!     *hit.radius = hit.position.get().norm();
//! }
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let mut hits = Table::new(Layout::<Hits>::new(100)?);
//!     hits.view_mut().position.row_mut(7).set(Vector([3.0, 4.0]));
//!
//!     let device = Device::open("cpu")?;
//!     let mut on_device = hits.upload(&device)?;
//!     device.launch::<measure>(100, (on_device.parts().rows,))?;
//!     assert_eq!(on_device.download()?.view().radius[7], 5.0);
//!     Ok(())
//! }
//! ```

mod table;

pub use isokern_core::soa::*;
pub use isokern_macros::SoaViaIsokern as Soa;
pub use table::{DeviceTable, Table};
