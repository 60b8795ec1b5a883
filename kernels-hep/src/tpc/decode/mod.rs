//! From zero-suppressed raw pages to digits.
//!
//! A page can only be walked from its start, but its *records* (one row or one link in one time
//! bin) are independent once they are found. So [`survey`] checks and counts each page,
//! [`list_records`] notes where its records are, and [`decode_page`] unpacks them in parallel.

mod dense;
mod digits;
pub mod format;
mod kernels;
mod link_based;
mod page;
mod record;
mod row_based;
mod unpack;
mod walk;

pub use digits::{Digits, DigitsHost};
pub use kernels::{decode, decode_page, list_records, survey};
pub use page::{Frame, FrameHost, Page, Status, needs_channel_map};
pub use record::{PadPosition, Record};
