use crate::{Buffer, Device, Error, ErrorSink, ErrorSinkHost};

const RECORD: usize = ErrorSink::RECORD;

/// Collects what kernels report to an [`ErrorSink`], over any number of launches.
///
/// ```
/// use isokern::{ErrorLog, ErrorSink, Raised, prelude::*};
///
/// const PAD_OUT_OF_RANGE: u32 = 7;
///
/// #[kernel]
/// fn check_pads(item: Item, pad: &u16, errors: ErrorSink<'_>) {
///     if *pad >= 140 {
///         errors.raise(PAD_OUT_OF_RANGE, [item.index() as u32, u32::from(*pad), 140]);
///     }
/// }
///
/// # fn main() -> Result<(), isokern::Error> {
/// let device = Device::open("cpu")?;
/// let (pads, mut log) = (device.upload(&[3, 200, 9])?, ErrorLog::new(&device, 100)?);
/// device.launch::<check_pads>(pads.len(), (pads.view(), log.sink()))?;
/// assert_eq!(log.read()?, Raised::All(vec![(PAD_OUT_OF_RANGE, [1, 200, 140])]));
/// # Ok(())
/// # }
/// ```
pub struct ErrorLog {
    words: Buffer<u32>,
}

/// The errors in an [`ErrorLog`]. Neither form depends on the order in which they were raised.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Raised {
    /// Each error's code and values, in ascending order.
    All(Vec<(u32, [u32; 3])>),
    /// How many there were, if they did not all fit. Which ones did is a matter of chance, so none
    /// is given: run again with a log of this capacity.
    TooMany(u64),
}

impl ErrorLog {
    /// An empty log with room for `capacity` errors.
    pub fn new(device: &Device, capacity: u32) -> Result<Self, Error> {
        Ok(Self { words: device.zeroed((capacity as usize + 1) * RECORD)? })
    }

    /// What a launch takes for an [`ErrorSink`] parameter.
    pub fn sink(&mut self) -> ErrorSinkHost<'_> {
        // SAFETY: `read` sorts the records.
        unsafe { ErrorSinkHost::new(self.words.view_mut()) }
    }

    /// What has been raised since the log was made or cleared.
    pub fn read(&self) -> Result<Raised, Error> {
        let mut count = [0; 2];
        self.words.read_into(0, &mut count)?;
        let count = u64::from(count[0]) | u64::from(count[1]) << 32;
        if count >= (self.words.len() / RECORD) as u64 {
            return Ok(Raised::TooMany(count));
        }
        let mut records = vec![[0; RECORD]; count as usize];
        self.words.read_into(RECORD, records.as_flattened_mut())?;
        records.sort_unstable();
        Ok(Raised::All(records.into_iter().map(|[code, values @ ..]| (code, values)).collect()))
    }

    /// Forgets what has been raised.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.words.write_from(0, &[0; 2])
    }
}
