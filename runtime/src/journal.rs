//! Launches on a stream whose checks nobody has looked at yet.
//!
//! Each launch that can fail gets a status word of its own. The words lie side by side, so that one
//! copy reads many.

use crate::bound::BoundArguments;
use crate::launch::Launch;
use crate::source_module::SourceModule;
use crate::{Backend, Dispatch, Failure, Memory, Stream};
use std::sync::Arc;

const WORDS_PER_PAGE: usize = 64;

/// Further launches share the word of their kernel's last one, so that memory stays flat in a
/// program that never collects.
const MAX_OWN_WORDS: usize = 1024;

pub(crate) struct Journal {
    stream: Box<dyn Stream>,
    is_busy: bool,
    /// The owner of each word that is in use.
    entries: Vec<Entry>,
    /// Words that are not in use hold 0.
    pages: Vec<Page>,
}

struct Entry {
    kernel: &'static str,
    module: Arc<SourceModule>,
}

/// Fields drop in order, and the words are parts of the whole.
struct Page {
    words: Vec<Box<dyn Memory>>,
    whole: Box<dyn Memory>,
}

/// A launch in which a check failed.
pub(crate) struct Failed {
    pub word: usize,
    pub kernel: &'static str,
    pub failure: Failure,
}

impl Journal {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self { stream, is_busy: false, entries: Vec::new(), pages: Vec::new() }
    }

    /// Enqueues a launch, and tells the number of its word if it has checks.
    ///
    /// # Safety
    /// As for [`Launch::run`], until the stream has done the launch. `backend` made the stream.
    pub unsafe fn launch(
        &mut self,
        backend: &dyn Backend,
        launch: &Launch,
        module: &Arc<SourceModule>,
        bound: &dyn BoundArguments,
    ) -> Result<Option<usize>, Failure> {
        let word = module.can_fail().then(|| self.word_for(backend, launch.kernel, module));
        let word = word.transpose()?;
        let status = word.map(|at| &*self.pages[at / WORDS_PER_PAGE].words[at % WORDS_PER_PAGE]);
        self.is_busy = true;
        module.for_each_run(launch, bound, status, |module, dispatch: &Dispatch<'_>| {
            // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes. A
            // device keeps its modules until its journal is gone.
            unsafe { self.stream.launch(module, dispatch) }
        })?;
        Ok(word)
    }

    fn word_for(
        &mut self,
        backend: &dyn Backend,
        kernel: &'static str,
        module: &Arc<SourceModule>,
    ) -> Result<usize, Failure> {
        let next = self.entries.len();
        if next >= MAX_OWN_WORDS
            && let Some(last) = self.entries.iter().rposition(|it| Arc::ptr_eq(&it.module, module))
        {
            return Ok(last);
        }
        if next == self.pages.len() * WORDS_PER_PAGE {
            let spacing = self.stream.word_spacing();
            let whole = backend.allocate(WORDS_PER_PAGE * spacing)?;
            // SAFETY: each lies inside the allocation, which its page keeps.
            let word = |index| unsafe { self.stream.word(&*whole, index * spacing) };
            let words = (0..WORDS_PER_PAGE).map(word).collect::<Result<_, _>>()?;
            self.pages.push(Page { words, whole });
        }
        self.entries.push(Entry { kernel, module: Arc::clone(module) });
        Ok(next)
    }

    pub fn is_idle(&self) -> bool {
        self.stream.is_idle()
    }

    /// Waits for the stream, and gives the launches that have failed, in order.
    pub fn collect(&mut self) -> Result<Vec<Failed>, Failure> {
        self.is_busy = false;
        let failed = self.stream.wait().and_then(|()| self.read_words());
        self.entries.clear();
        // What the words hold is then unknown.
        failed.inspect_err(|_| self.pages.clear())
    }

    fn read_words(&self) -> Result<Vec<Failed>, Failure> {
        let (spacing, mut failed) = (self.stream.word_spacing(), Vec::new());
        for (number, entries) in self.entries.chunks(WORDS_PER_PAGE).enumerate() {
            let (page, known) = (&self.pages[number].whole, failed.len());
            let mut bytes = vec![0; entries.len() * spacing];
            // SAFETY: the page has room for that many words, and the stream is idle.
            unsafe { page.read(0, &mut bytes)? };
            for (index, (entry, word)) in entries.iter().zip(bytes.chunks(spacing)).enumerate() {
                if let Err(failure) = entry.module.verdict(word) {
                    let word = number * WORDS_PER_PAGE + index;
                    failed.push(Failed { word, kernel: entry.kernel, failure });
                }
            }
            if failed.len() > known {
                // SAFETY: as above.
                unsafe { page.clear(bytes.len())? };
            }
        }
        Ok(failed)
    }
}

impl Drop for Journal {
    /// A module must not be unloaded while it runs.
    fn drop(&mut self) {
        if self.is_busy {
            for Failed { kernel, failure, .. } in self.collect().unwrap_or_default() {
                tracing::warn!(kernel, %failure, "a device with failed work was dropped");
            }
        }
    }
}
