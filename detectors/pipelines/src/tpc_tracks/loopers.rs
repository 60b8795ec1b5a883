use crate::arrays::with_room;
use crate::inputs::Inputs;
use crate::resident::Resident;
use crate::{Error, Rejection};
use isokern::{Buffer, Queue};
use isokern_hep::tpc::tracks::{link_segments, skip_segments};

const NAME: &str = "track_prev_segment";

/// The chains that link the segments of looping tracks.
pub(super) struct Loopers<'a> {
    preceding: Resident<'a, i32>,
    /// The links in the longest.
    longest_chain: u32,
}

impl<'a> Loopers<'a> {
    pub fn load(inputs: &Inputs<'a>, hit_offsets: &[u32]) -> Result<Self, Error> {
        let tracks = hit_offsets.len() - 1;
        let preceding = inputs.array::<i32>(NAME)?;
        let exists = |_, segment| i64::from(segment) < tracks as i64;
        preceding.require(exists, format_args!("there are {tracks} tracks"))?;
        let can_precede = |_, segment: i32| {
            usize::try_from(segment).ok().is_none_or(|segment| {
                preceding[segment] >= 0 || hit_offsets[segment] < hit_offsets[segment + 1]
            })
        };
        preceding.require(can_precede, "that track has no hits, and the chain ends there")?;
        Ok(Self { longest_chain: longest_chain(&preceding)?, preceding: preceding.resident()? })
    }

    /// For each track, the one at which its chain ends.
    pub fn first_segments(&self, queue: &mut Queue) -> Result<Buffer<u32>, Error> {
        let (tracks, device) = (self.preceding.len(), queue.device());
        // SAFETY: each launch writes the link of each track, and reads only what the last one wrote.
        let (mut links, mut doubled) =
            unsafe { (device.uncleared(tracks)?, device.uncleared(tracks)?) };
        queue.launch::<link_segments>(tracks, (self.preceding.view(), links.view_mut()))?;
        for _ in 0..self.longest_chain.next_power_of_two().trailing_zeros() {
            queue.launch::<skip_segments>(tracks, (links.view(), doubled.view_mut()))?;
            std::mem::swap(&mut links, &mut doubled);
        }
        Ok(links)
    }
}

/// Follows each link once, and rejects a chain that never ends.
fn longest_chain(preceding: &[i32]) -> Result<u32, Rejection> {
    let room = with_room(preceding.len()).zip(with_room(preceding.len()));
    let (mut lengths, mut path) =
        room.ok_or_else(|| Rejection::new(NAME, "does not fit in memory"))?;
    lengths.extend(preceding.iter().map(|&link| (link < 0).then_some(0)));
    for start in 0..preceding.len() {
        let mut track = start;
        let mut length = loop {
            if let Some(length) = lengths[track] {
                break length;
            }
            if path.len() == preceding.len() {
                return Err(Rejection::new(
                    NAME,
                    format!("the chain from track {start} never ends"),
                ));
            }
            path.push(track);
            track = preceding[track] as usize;
        };
        while let Some(track) = path.pop() {
            length += 1;
            lengths[track] = Some(length);
        }
    }
    Ok(lengths.into_iter().flatten().max().unwrap_or(0))
}
