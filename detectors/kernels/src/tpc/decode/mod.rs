//! From zero-suppressed raw pages to digits.
//!
//! A page can only be walked from its start, but its *records* (one row or one link in one time
//! bin) are independent once they are found. [`decode_page`] unpacks them as it finds them, into
//! the room that [`promised_digits`] asks for.

pub(crate) mod batch;
mod dense;
mod digits;
pub mod format;
mod kernels;
mod link_based;
mod page;
mod record;
mod row_based;
pub(crate) mod unpack;
pub(crate) mod walk;

pub(crate) use dense::Links;
pub use digits::{Digits, DigitsHost};
pub use kernels::{Workspace, decode_page, promised_digits};
pub use page::{Frame, FrameHost, Page, Status, needs_channel_map};
pub use record::{PadPosition, Record};
