//! From zero-suppressed raw pages to digits.
//!
//! A page can only be walked from its start, but its *records* (one row or one link in one time
//! bin) are independent once they are found. [`decode_page`] unpacks them in parallel as it finds
//! them, into the room that [`promised_digits`] asks for.
//!
//! The same digits come more slowly in steps: [`survey`] checks and counts each page,
//! [`list_records`] notes where its records are, and [`decode`] unpacks one.

mod dense;
mod digits;
pub mod format;
mod kernels;
mod link_based;
mod page;
mod record;
mod row_based;
mod steps;
mod unpack;
mod walk;

pub use digits::{Digits, DigitsHost};
pub use kernels::{decode_page, promised_digits};
pub use page::{Frame, FrameHost, Page, Status, needs_channel_map};
pub use record::{PadPosition, Record};
pub use steps::{decode, list_records, survey};
