//! Finds the first segment of each looping track. Every step doubles the reach of the links, so a
//! long chain is not walked once for each of its segments.

use isokern_core::prelude::*;

/// Links a track to its preceding segment, or to itself if that is negative.
#[kernel]
pub fn link_segments(track: Item, preceding: &i32, link: &mut u32) {
    *link = if *preceding < 0 { track.index() as u32 } else { *preceding as u32 };
}

/// Follows two links from a track.
#[kernel]
pub fn skip_segments(track: Item, links: &[u32], link: &mut u32) {
    *link = links[links[track.index()] as usize];
}
