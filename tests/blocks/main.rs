//! What a block's threads do together, against sequential models.

mod collectives;
mod errors;
mod groups;
