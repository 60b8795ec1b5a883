use crate::argument::{Binder, Mismatch};
use crate::span::Span;
use crate::unordered::Unordered;
use crate::{Argument, DeviceType, ViewMut, gpu_hd};

/// Where a kernel reports faults in its data and goes on. The host reads them from an `ErrorLog`.
#[derive(Clone, Copy, DeviceType)]
pub struct ErrorSink<'a> {
    /// The first record counts the errors, in two words. The rest hold them as they come.
    words: Unordered<'a, u32>,
}

/// What a launch takes for an [`ErrorSink`]. Nothing else can read its records, whose order depends
/// on the schedule.
pub struct ErrorSinkHost<'a>(ViewMut<'a, u32>);

impl<'a> ErrorSinkHost<'a> {
    /// # Safety
    /// Whoever reads the words keeps the order of the records from safe code.
    #[doc(hidden)]
    pub unsafe fn new(words: ViewMut<'a, u32>) -> Self {
        Self(words)
    }

    /// The same sink, for one launch, after which this one can be used again.
    pub fn reborrow(&mut self) -> ErrorSinkHost<'_> {
        ErrorSinkHost(self.0.reborrow())
    }
}

#[gpu_hd]
impl ErrorSink<'_> {
    /// The words of one record.
    #[doc(hidden)]
    pub const RECORD: usize = 4;

    /// Reports an error, with whatever three numbers will help to find its cause.
    pub fn raise(self, code: u32, [a, b, c]: [u32; 3]) {
        let words = self.words.0;
        let earlier = words.fetch_add(0, 1);
        if earlier == u32::MAX {
            words.fetch_add(1, 1);
        }
        let start = (earlier as usize + 1) * Self::RECORD;
        if start < words.len() {
            for (offset, word) in [code, a, b, c].into_iter().enumerate() {
                // Once the count has wrapped, two errors can meet in one record.
                words.swap(start + offset, word);
            }
        }
    }
}

// SAFETY: it is as sound as `Scatter`.
#[gpu_hd]
unsafe impl<'a> Argument<'a> for ErrorSink<'a> {
    type Host = ErrorSinkHost<'a>;
    type Bound = Span<u32>;

    #[host_only]
    fn bind(host: ErrorSinkHost<'a>, binder: &mut dyn Binder) -> Result<Span<u32>, Mismatch> {
        binder.span_mut(host.0)
    }

    unsafe fn part(words: &Span<u32>, index: usize) -> Self {
        // SAFETY: the index is below the launch's count, and is taken once.
        Self { words: unsafe { Unordered::part(words, index) } }
    }
}
